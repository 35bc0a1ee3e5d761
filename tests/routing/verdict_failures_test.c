#include "models/routing/verdict_failures.h"
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

/* A ring of three has 3 switches and 6 cables. */
static const struct {
    unsigned size, limit, count;
} choices[] = {{1, 100, 9}, {1, 4, 4}, {2, 100, 36}, {3, 50, 50}, {9, 100, 1}};

TEST_ROWS(failures_are_distinct_and_all_there_unless_limited, G_N_ELEMENTS(choices))
{
    g_autoptr(Topology) topology = load_fabric("ring:switches=3");
    g_autoptr(GArray) parts = fabric_parts(topology);
    g_autoptr(GPtrArray) failures = choose_failures(parts, choices[_i].size, choices[_i].limit, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < failures->len; i++) {
        const GArray *failed = failures->pdata[i];
        unsigned mask = 0;
        for (unsigned j = 0; j < failed->len; j++) {
            Part part = g_array_index(failed, Part, j);
            mask |= 1U << (part.port ? topology_port(topology, part)->cable : 8 + part.node);
        }
        ck_assert_int_eq(__builtin_popcount(mask), choices[_i].size);
        g_hash_table_add(seen, GUINT_TO_POINTER(mask));
    }
    ck_assert_uint_eq(failures->len, choices[_i].count);
    ck_assert_uint_eq(g_hash_table_size(seen), choices[_i].count);
}
