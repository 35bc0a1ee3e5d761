/* What the receiver of a trial makes of it: the errors that it sees, the packets that it accepts
 * and the counters that move; and, which no receiver knows, what was changed on the way. */
#pragma once

#include "tools/wire/labels.h"

typedef enum { COUNT_SYMBOL_ERRORS, COUNT_RCV_ERRORS, COUNT_REMOTE_ERRORS, COUNTER_KINDS } Counted;

extern const char *const counted_names[COUNTER_KINDS];
extern const char *const check_names[];
extern const char *const end_names[];

typedef struct {
    PacketChecks checks; /* the CRCs only if every byte could be read */
    bool accepted;
} Judgement;

Judgement judge_frame(const Frame *frame);

typedef struct {
    Label field, sent, received;
} Change;

typedef struct {
    unsigned counters[COUNTER_KINDS];
    GArray *changes; /* Change */
} WireVerdict;

WireVerdict wire_verdict(const WireTrial *trial);
void wire_verdict_clear(WireVerdict *verdict);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WireVerdict, wire_verdict_clear)
