/* A bounded work deque, after Chase and Lev. Its owner pushes at the back, and anyone takes from
 * the front. Either the owner also pops from the back, or takers take many at once, but not both.
 */
#ifndef VS_SCHED_DEQUE_H
#define VS_SCHED_DEQUE_H

#include "sched/node.h"

enum { VS_DEQUE_SLOTS = 1 << 13 };

/* Slots are relaxed throughout: `back` publishes them, and a taker's copy counts only if its
 * exchange on `front` then succeeds. The ends are seq_cst where a thread writes one and then reads
 * the other, or a count of sleepers, since two such threads must not miss each other. */
typedef struct vs_deque {
    _Alignas(VS_CACHE_LINE) _Atomic int64_t front;
    _Alignas(VS_CACHE_LINE) _Atomic int64_t back;
    _Alignas(VS_CACHE_LINE) _Atomic(vs_node *) slots[VS_DEQUE_SLOTS];
} vs_deque;

static inline _Atomic(vs_node *) *vs__deque_slot(vs_deque *deque, int64_t at) {
    return &deque->slots[at & (VS_DEQUE_SLOTS - 1)];
}

static inline bool vs__deque_empty(vs_deque *deque) {
    return atomic_load_explicit(&deque->front, memory_order_seq_cst) >=
           atomic_load_explicit(&deque->back, memory_order_seq_cst);
}

/* False if it is full. */
static inline bool vs__deque_push(vs_deque *deque, vs_node *node) {
    int64_t back = atomic_load_explicit(&deque->back, memory_order_relaxed);
    if (back - atomic_load_explicit(&deque->front, memory_order_acquire) >= VS_DEQUE_SLOTS)
        return false;
    atomic_store_explicit(vs__deque_slot(deque, back), node, memory_order_relaxed);
    atomic_store_explicit(&deque->back, back + 1, memory_order_seq_cst);
    return true;
}

static inline bool vs__deque_claim(vs_deque *deque, int64_t front, int64_t count) {
    return atomic_compare_exchange_strong_explicit(&deque->front, &front, front + count,
                                                   memory_order_seq_cst, memory_order_relaxed);
}

static inline vs_node *vs__deque_pop(vs_deque *deque) {
    if (vs__deque_empty(deque)) return NULL;
    int64_t back = atomic_load_explicit(&deque->back, memory_order_relaxed) - 1;
    atomic_store_explicit(&deque->back, back, memory_order_seq_cst);
    int64_t front = atomic_load_explicit(&deque->front, memory_order_seq_cst);
    vs_node *node = atomic_load_explicit(vs__deque_slot(deque, back), memory_order_relaxed);
    if (front < back) return node;
    /* The last node goes to whoever moves the front past it. */
    bool won = front == back && vs__deque_claim(deque, front, 1);
    atomic_store_explicit(&deque->back, back + 1, memory_order_release);
    return won ? node : NULL;
}

/* Takes the first node. If `rest`, the taker's own empty deque, is given, the remainder of the
 * first half moves there, so that each worker goes through neighbouring tasks. */
static inline vs_node *vs__deque_take(vs_deque *deque, vs_deque *rest) {
    for (;;) {
        int64_t front = atomic_load_explicit(&deque->front, memory_order_seq_cst);
        int64_t count = atomic_load_explicit(&deque->back, memory_order_seq_cst) - front;
        if (count <= 0) return NULL;
        count = rest && count <= VS_DEQUE_SLOTS ? (count + 1) / 2 : 1;
        vs_node *node = atomic_load_explicit(vs__deque_slot(deque, front), memory_order_relaxed);
        int64_t back = rest ? atomic_load_explicit(&rest->back, memory_order_relaxed) : 0;
        for (int64_t i = 1; i < count; i++)
            atomic_store_explicit(
                vs__deque_slot(rest, back + i - 1),
                atomic_load_explicit(vs__deque_slot(deque, front + i), memory_order_relaxed),
                memory_order_relaxed);
        if (!vs__deque_claim(deque, front, count)) continue;
        if (count > 1) atomic_store_explicit(&rest->back, back + count - 1, memory_order_seq_cst);
        return node;
    }
}

#endif
