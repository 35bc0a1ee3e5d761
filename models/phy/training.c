#include "models/phy/training.h"

#include <glib.h>

#define STEP_TIME (2 * SIM_MS)
#define DEBOUNCE_TIME (100 * SIM_MS)
#define CONFIG_TIME (150 * SIM_MS)

/* A real port goes from Polling.Quiet back to Polling.Active for ever. Here it stays quiet, at no
 * cost, because a peer that appears later polls first. */
static const TrainingRule rules[] = {
    [TRAINING_DISABLED] = {PHYS_DISABLED, SIGNAL_NONE, .timeout = 0},
    [POLLING_ACTIVE] =
        {PHYS_POLLING, SIGNAL_TS1, {[SIGNAL_TS1] = CONFIG_DEBOUNCE}, STEP_TIME, POLLING_QUIET},
    [POLLING_QUIET] = {PHYS_POLLING, SIGNAL_NONE, {[SIGNAL_TS1] = CONFIG_DEBOUNCE}, .timeout = 0},
    [CONFIG_DEBOUNCE] = {PHYS_TRAINING,
                         SIGNAL_TS1,
                         {[SIGNAL_NONE] = POLLING_ACTIVE},
                         DEBOUNCE_TIME,
                         CONFIG_RCVR_CFG},
    [CONFIG_RCVR_CFG] = {PHYS_TRAINING,
                         SIGNAL_TS1,
                         {[SIGNAL_NONE] = POLLING_ACTIVE,
                          [SIGNAL_TS1] = CONFIG_WAIT_RMT,
                          [SIGNAL_TS2] = CONFIG_WAIT_RMT},
                         CONFIG_TIME,
                         POLLING_ACTIVE},
    [CONFIG_WAIT_RMT] =
        {PHYS_TRAINING,
         SIGNAL_TS2,
         {[SIGNAL_NONE] = POLLING_ACTIVE, [SIGNAL_TS2] = CONFIG_IDLE, [SIGNAL_IDLE] = CONFIG_IDLE},
         CONFIG_TIME,
         POLLING_ACTIVE},
    [CONFIG_IDLE] = {PHYS_TRAINING,
                     SIGNAL_IDLE,
                     {[SIGNAL_NONE] = POLLING_ACTIVE, [SIGNAL_IDLE] = TRAINING_LINK_UP},
                     STEP_TIME,
                     POLLING_ACTIVE},
    [TRAINING_LINK_UP] = {PHYS_LINK_UP,
                          SIGNAL_IDLE,
                          {[SIGNAL_NONE] = POLLING_ACTIVE, [SIGNAL_TS1] = RECOVERY_RETRAIN},
                          .timeout = 0},
    [RECOVERY_RETRAIN] = {PHYS_ERROR_RECOVERY,
                          SIGNAL_TS1,
                          {[SIGNAL_NONE] = POLLING_ACTIVE,
                           [SIGNAL_TS1] = RECOVERY_WAIT_RMT,
                           [SIGNAL_TS2] = RECOVERY_WAIT_RMT},
                          STEP_TIME,
                          POLLING_ACTIVE},
    [RECOVERY_WAIT_RMT] = {PHYS_ERROR_RECOVERY,
                           SIGNAL_TS2,
                           {[SIGNAL_NONE] = POLLING_ACTIVE,
                            [SIGNAL_TS2] = RECOVERY_IDLE,
                            [SIGNAL_IDLE] = RECOVERY_IDLE},
                           STEP_TIME,
                           POLLING_ACTIVE},
    [RECOVERY_IDLE] = {PHYS_ERROR_RECOVERY,
                       SIGNAL_IDLE,
                       {[SIGNAL_NONE] = POLLING_ACTIVE, [SIGNAL_IDLE] = TRAINING_LINK_UP},
                       STEP_TIME,
                       POLLING_ACTIVE},
};

const TrainingRule *training_rule(TrainingState state)
{
    return &rules[state];
}

const char *phys_state_name(PhysState state)
{
    static const char *const names[] = {
        [PHYS_POLLING] = "Polling",
        [PHYS_DISABLED] = "Disabled",
        [PHYS_TRAINING] = "PortConfigurationTraining",
        [PHYS_LINK_UP] = "LinkUp",
        [PHYS_ERROR_RECOVERY] = "LinkErrorRecovery",
    };
    return names[state];
}

bool training_agree(LinkRate a, LinkRate b, Medium medium, LinkRate *agreed)
{
    *agreed = (LinkRate){MIN(a.speed, b.speed), MIN(a.width, b.width)};
    bool reaches = cable_limit_speed(medium.kind, medium.length_m, &agreed->speed);
    /* 2x came with HDR: an older port that loses a lane of four falls to 1x. */
    bool falls_to_2x = agreed->speed >= SPEED_HDR;
    while (agreed->width > WIDTH_1X && width_lanes(agreed->width) > medium.good_lanes) {
        agreed->width--;
        if (agreed->width == WIDTH_2X && !falls_to_2x)
            agreed->width = WIDTH_1X;
    }
    return reaches && medium.good_lanes > 0;
}
