/* A manager's requests under way. An errand runs through a list of phases, and a phase starts when
 * the one before has all its answers. At most `outstanding` SMPs await an answer, and one that gets
 * none in time is sent again. The errand sets no timer: it tells its one deadline. */
#pragma once

#include "models/link/port.h"
#include "models/mgmt/subnet.h"

/* The MAD is good for the call, which may change it and may deliver an answer before it returns. */
typedef void SmSend(void *transport, uint8_t mad[MAD_BYTES]);

/* A phase plans one node's requests at a time, so that the millions of a large subnet never exist
 * at once. Either step may be NULL, and a list ends with a phase that has neither. */
typedef struct {
    bool (*begin)(Subnet *subnet, GError **error);
    void (*plan_node)(Subnet *subnet, uint32_t node);
} Phase;

typedef enum {
    ERRAND_SOUND,
    ERRAND_CALLED_OFF,
    ERRAND_DISTURBED, /* an SMP was refused or went unanswered, as when the fabric changes */
    ERRAND_FAILED,    /* by what an answer said */
} ErrandStatus;

typedef struct {
    uint64_t transaction;
    Request request;
    SimTime deadline;
    unsigned retries;
} Outstanding;

typedef struct {
    const SmConfig *config;
    SmSend *send;
    void *transport;
    uint64_t mads; /* sent in all errands, retries included */
    uint64_t transactions;

    Subnet *subnet;
    const Phase *phase;
    uint32_t next_node; /* to be planned in this phase */
    GArray *round;      /* Request; being sent, while the subnet's `planned` gathers the next */
    unsigned next_request;
    Outstanding outstanding[VL15_BUFFER_PACKETS];
    unsigned outstanding_count;

    /* Once it is not sound, it sends nothing more, and ends when the SMPs under way have. */
    ErrandStatus status;
    GError *error; /* if disturbed or failed */
} Errand;

void errand_init(Errand *errand, const SmConfig *config, SmSend *send, void *transport);
void errand_clear(Errand *errand);

/* Sends nothing yet. Answers to an earlier errand no longer count. */
void errand_begin(Errand *errand, Subnet *subnet, const Phase *phases);
void errand_call_off(Errand *errand);
/* Sends what the window has room for. Returns whether the errand is over. */
bool errand_advance(Errand *errand, SimTime now);

/* A MAD that answers no outstanding request is ignored. */
void errand_receive(Errand *errand, const uint8_t mad[MAD_BYTES]);
SimTime errand_deadline(const Errand *errand);
/* Sends again, or gives up on, each SMP whose time is over. */
void errand_expire(Errand *errand, SimTime now);
