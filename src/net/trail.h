/* Catching ranks that make different calls.
 *
 * Each rank keeps a running hash of its calls, and a log of them since all ranks last agreed. Every
 * gossip carries the hash, so no future or wait ends across a difference. A rank that then stalls
 * tells its two ring neighbours where it is; one that sees a difference alarms everyone; and the
 * ranks search their logs together for the first call that differs. Ranks that agree and keep
 * moving send nothing for it. */
#ifndef VS_NET_TRAIL_H
#define VS_NET_TRAIL_H

#include "net/collective.h"
#include "net/transport.h"

/* A call leaves one mark, and one more for each thing noted about it. */
typedef struct vs_mark {
    uint64_t hash; /* of all marks up to this one */
    uint64_t call;
    const char *name, *file;
    int line;
    bool refused;
} vs_mark;

/* How many marks a rank has made, and their hash. */
typedef struct vs_beacon {
    int64_t length;
    uint64_t hash;
} vs_beacon;

typedef struct vs_neighbour {
    vs_beacon told, heard, arriving;
    vs_transfer send, receive;
    size_t sends, receives;
    _Atomic size_t sent, received;
    bool closed;
} vs_neighbour;

typedef struct vs_trail {
    uint64_t hash, calls;
    int64_t agreed; /* marks before the log's first */
    VS_VECTOR(vs_mark) log;
    const char *refusal; /* the message of the call that this rank refused */
    vs_neighbour neighbours[2];
    _Atomic size_t alarms_sent;
} vs_trail;

/* Starts a call's marks. The strings last as long as the runtime. It may block, and raise. */
void vs__trail_call(vs_net *net, const char *name, const char *file, int line, uint64_t word);

/* Adds to the last call's marks. */
void vs__trail_note(vs_net *net, uint64_t word);

/* Marks the last call as refused. `message` lasts as long as the runtime. It never raises. */
void vs__trail_refusal(vs_net *net, const char *message);

void vs__trail_agreed(vs_trail *trail);

/* For a wait that has stalled. Raises VS_ERROR_DIVERGED, with the net abandoned, if that is why. */
void vs__trail_stalled(vs_net *net);

void vs__trail_close(vs_net *net);

#endif
