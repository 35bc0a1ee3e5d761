#include "models/mgmt/path_query.h"

#include "models/mgmt/station.h"
#include "models/wire/sa.h"

static void finish(PathQuery *query, PathVerdict verdict, Path path)
{
    g_hash_table_remove(query->station->queries, GUINT_TO_POINTER(query->transaction));
    query->deadline = SIM_NEVER;
    query->done(query, verdict, path);
}

static void write_request(const PathQuery *query, uint8_t *mad)
{
    mad_init(mad, CLASS_SA, METHOD_GET, SA_PATH_RECORD);
    field_set(mad, SMP_CLASS_VERSION, SA_VERSION);
    field_set(mad, SMP_TRANSACTION, query->transaction);
    field_set(mad, SA_COMPONENTS,
              PATH_BY_SGID | PATH_BY_DGID | (query->slid ? PATH_BY_SLID : 0) |
                  (query->dlid ? PATH_BY_DLID : 0));
    uint8_t *record = mad + SA_DATA;
    field_set(record, PATH_RECORD_SOURCE_PREFIX, DEFAULT_GID_PREFIX);
    field_set(record, PATH_RECORD_SOURCE_GUID,
              query->station->agent.identity->ports[query->port].guid);
    field_set(record, PATH_RECORD_DEST_PREFIX, DEFAULT_GID_PREFIX);
    field_set(record, PATH_RECORD_DEST_GUID, query->destination_guid);
    field_set(record, PATH_RECORD_SLID, query->slid);
    field_set(record, PATH_RECORD_DLID, query->dlid);
}

static void wait_for(PathQuery *query, SimTime delay)
{
    const Node *node = query->station->agent.node;
    query->deadline = node->shard->now + delay;
    timer_set(node->shard, node->id, &query->timer, query->deadline);
}

static void timer_expired(Timer *timer)
{
    PathQuery *query = TIMER_OWNER(timer, PathQuery, timer);
    Station *station = query->station;
    if (station->agent.node->shard->now < query->deadline)
        return;
    if (query->tries++ > station->config->retries) {
        finish(query, PATH_UNANSWERED, (Path){0});
        return;
    }
    wait_for(query, station->config->timeout);
    uint8_t mad[MAD_BYTES];
    write_request(query, mad);
    station_send_to_master(station, query->port, mad);
}

/* Even the first try is an event of its own, as the master's own node is answered at once. */
void path_query_begin(PathQuery *query)
{
    Station *station = query->station;
    if (!station->queries)
        station->queries = g_hash_table_new(NULL, NULL);
    query->transaction = ++station->queries_made;
    query->tries = 0;
    query->timer.expire = timer_expired;
    g_hash_table_insert(station->queries, GUINT_TO_POINTER(query->transaction), query);
    wait_for(query, 0);
}

void path_query_receive(Station *station, const uint8_t mad[MAD_BYTES])
{
    void *transaction = GUINT_TO_POINTER(field_get(mad, SMP_TRANSACTION));
    PathQuery *query = station->queries ? g_hash_table_lookup(station->queries, transaction) : NULL;
    if (!query)
        return;
    const uint8_t *record = mad + SA_DATA;
    finish(query, field_get(mad, SMP_STATUS) == MAD_OK ? PATH_FOUND : PATH_UNKNOWN,
           (Path){.slid = field_get(record, PATH_RECORD_SLID),
                  .dlid = field_get(record, PATH_RECORD_DLID),
                  .mtu = mtu_of_code(MIN(field_get(record, PATH_RECORD_MTU), MAX_MTU_CODE)),
                  .sl = field_get(record, PATH_RECORD_SL)});
}
