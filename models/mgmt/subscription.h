/* A host's wish to receive from a multicast group, or to send to it. The host joins or leaves
 * whenever the wish changes, and joins anew whenever a master asks its port to register. */
#pragma once

#include "models/mgmt/groups.h"
#include "models/mgmt/sa_query.h"

typedef enum {
    SUBSCRIPTION_ABSENT, /* it has not asked to join */
    SUBSCRIPTION_JOINED,
    SUBSCRIPTION_LEFT,
    SUBSCRIPTION_REFUSED,
    SUBSCRIPTION_UNANSWERED,
} SubscriptionState;

typedef struct {
    SaQuery query;
    const Group *group;
    JoinState role;
    bool is_wanted;
    bool is_member; /* as far as the host knows */
    SubscriptionState state;
    uint8_t record[MEMBER_RECORD_BYTES]; /* of the last answer to a join */
} Subscription;

/* The station makes it at the first call, and owns it. */
Subscription *subscription_of(Station *station, unsigned port, const Group *group, JoinState role);
/* A control step. */
void subscription_want(Subscription *subscription, bool is_wanted);
/* For a port that has been asked to register. */
void subscriptions_renew(Station *station, unsigned port);

/* Why the join failed, in words about the port; NULL if it has not. */
char *subscription_fault(const Subscription *subscription);
