/* Link training, as a table. A port is in one state and sends one signal. It moves on when it
 * hears the right signal from its peer, or when the state's time runs out. */
#pragma once

#include "models/phy/cable.h"

/* As PortInfo codes it. */
typedef enum {
    PHYS_POLLING = 2,
    PHYS_DISABLED,
    PHYS_TRAINING,
    PHYS_LINK_UP,
    PHYS_ERROR_RECOVERY,
} PhysState;

const char *phys_state_name(PhysState state);

/* SIGNAL_IDLE stands for idles and packets alike. */
typedef enum { SIGNAL_NONE, SIGNAL_TS1, SIGNAL_TS2, SIGNAL_IDLE, SIGNAL_COUNT } LineSignal;

/* A receiver believes a signal once it has seen eight ordered sets of 16 symbols (assumed). */
enum { SIGNAL_SYMBOLS = 8 * 16 };

typedef enum {
    TRAINING_STAYS, /* no state: in a rule, no move */
    TRAINING_DISABLED,
    POLLING_ACTIVE,
    POLLING_QUIET,
    CONFIG_DEBOUNCE,
    CONFIG_RCVR_CFG,
    CONFIG_WAIT_RMT,
    CONFIG_IDLE,
    TRAINING_LINK_UP,
    RECOVERY_RETRAIN,
    RECOVERY_WAIT_RMT,
    RECOVERY_IDLE,
} TrainingState;

typedef struct {
    PhysState reported;
    LineSignal sends;
    TrainingState on_hearing[SIGNAL_COUNT];
    SimTime timeout; /* 0: none */
    TrainingState on_timeout;
} TrainingRule;

const TrainingRule *training_rule(TrainingState state);

/* A port enables its speed and width, and all below them. */
typedef struct {
    LinkSpeed speed;
    LinkWidth width;
} LinkRate;

typedef struct {
    CableKind kind; /* resolved */
    double length_m;
    unsigned good_lanes; /* counting from lane 0 */
} Medium;

/* The best rate that both ends enable and the cable carries. False if it carries none. */
bool training_agree(LinkRate a, LinkRate b, Medium medium, LinkRate *agreed);
