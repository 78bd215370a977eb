/* Reducing a launch's results by a fixed binary tree over its piece numbers.
 *
 * A rank reduces the subtrees that are wholly its own. Gossip then merges the ranks' lists, joining
 * siblings as they meet, so the result does not depend on where the pieces ran. Under block
 * placement a list has at most two subtrees of each height. */
#include "exec/steps.h"

/* A list is this, then `count` subtrees by ascending first piece, then the failure if `failed`. */
typedef struct list {
    size_t count, failed;
} list;

/* Followed by its value. */
typedef struct subtree {
    int64_t first, width; /* a power of two; it may reach past the last piece */
} subtree;

static size_t subtree_bytes(const vs_shape *shape) {
    return sizeof(subtree) + vs__result_stride(shape);
}

static subtree *subtree_at(const vs_shape *shape, const list *trees, size_t index) {
    return (subtree *)(void *)((char *)(trees + 1) + index * subtree_bytes(shape));
}

static vs_failure *failure_of(const vs_shape *shape, const list *trees) {
    return (vs_failure *)(void *)subtree_at(shape, trees, trees->count);
}

static void append(const vs_shape *shape, list *trees, subtree added, const void *value) {
    subtree *last = subtree_at(shape, trees, trees->count++);
    *last = added;
    memcpy(last + 1, value, vs__result_stride(shape));
    while (last->width < shape->pieces) {
        if (last->first & last->width) {
            subtree *left = trees->count > 1 ? subtree_at(shape, trees, trees->count - 2) : NULL;
            if (!left || left->width != last->width || left->first + left->width != last->first)
                return;
            shape->combine->fold(left + 1, last + 1, 1);
            trees->count--;
            last = left;
        } else if (last->first + last->width < shape->pieces) {
            return; /* its sibling is still to come */
        }
        last->width *= 2;
    }
}

/* A list with a failure has no values, so an operator never sees a result that was not set. */
static size_t finish_list(const vs_shape *shape, list *trees, const vs_failure *failure) {
    if (failure) {
        *trees = (list){.failed = true};
        *failure_of(shape, trees) = *failure;
    }
    return sizeof *trees + trees->count * subtree_bytes(shape) + (failure ? sizeof *failure : 0);
}

static const vs_shape *shape_of(const vs_node *node) {
    return ((const vs_record *)node->context)->plan->shape;
}

static size_t merge_lists(vs_gossip *gossip, const void *lower, const void *higher, void *merged) {
    const vs_shape *shape = shape_of(gossip->context);
    const list *a = lower, *b = higher;
    list *out = merged;
    *out = (list){0};
    const vs_failure *failure = vs__earlier(a->failed ? failure_of(shape, a) : NULL,
                                            b->failed ? failure_of(shape, b) : NULL);
    for (size_t i = 0, j = 0; !failure && (i < a->count || j < b->count);) {
        bool from_a = j == b->count || (i < a->count && subtree_at(shape, a, i)->first <
                                                            subtree_at(shape, b, j)->first);
        const subtree *next = from_a ? subtree_at(shape, a, i++) : subtree_at(shape, b, j++);
        append(shape, out, *next, next + 1);
    }
    return finish_list(shape, out, failure);
}

static void deliver(vs_gossip *gossip, const void *value, vs_caller caller) {
    static const vs_failure lost = {.status = VS_ERROR_DIVERGED, .message = "a future never came"};
    vs_node *node = gossip->context;
    const vs_record *record = node->context;
    const vs_shape *shape = shape_of(node);
    const list *trees = value;
    vs_future *future = record->future;
    if (!trees || trees->failed)
        future->failure =
            vs__failure_log(&record->exec->failures, trees ? failure_of(shape, trees) : &lost);
    else
        memcpy(future->value,
               trees->count ? subtree_at(shape, trees, 0) + 1 : shape->combine->identity,
               future->size);
    vs__pool_give(&vs__workspace(caller.worker)->pool, gossip, vs__gossip_bytes(gossip->capacity));
    vs__step_finish(caller.worker, node);
}

static size_t list_capacity(const vs_shape *shape) {
    size_t most = (size_t)shape->pieces;
    if (!shape->placement && most > 1)
        most = VS_LEAST(most, 2 * (size_t)(65 - __builtin_clzll(most)));
    return sizeof(list) + VS_MOST(most * subtree_bytes(shape), sizeof(vs_failure));
}

bool vs__run_combine(vs_worker *worker, vs_node *node) {
    const vs_record *record = node->context;
    const vs_shape *shape = shape_of(node);
    size_t capacity = list_capacity(shape);
    void *block = vs__take_or_halt(record->exec, worker, vs__gossip_bytes(capacity));
    if (!block) {
        record->future->failure = vs__poison_find(&record->exec->failures, NULL, NULL);
        return true;
    }
    vs_gossip *gossip = vs__gossip_create(block, record->exec->net, record->ticket, capacity);
    gossip->merge = merge_lists;
    gossip->done = deliver;
    gossip->context = node;
    list *trees = vs__gossip_value(gossip);
    *trees = (list){0};
    for (size_t task = 0; !record->failure && task < shape->here.count; task++)
        append(shape, trees, (subtree){shape->here.items[task], 1},
               record->results + task * vs__result_stride(shape));
    vs__gossip_start(gossip, finish_list(shape, trees, record->failure), vs__caller(worker));
    return false;
}
