/* Every engine against OpenSM 3.3.23 on ibsim 0.10. */
#include "tests/routing/fabrics.h"
#include "tests/support/test.h"

/* max_link_load by engine; 0 where ours refuses too. Where OpenSM's updn, dnup or ftree refuses or
 * leaves a credit loop, the figure is that of its updn or ftree with the roots given. */
static const struct {
    const char *path;
    uint64_t pairs, load[ENGINE_COUNT];
    unsigned dfsssp_vls;
    bool shortest_paths_loop;
} measured[] = {
    {SHARED "opensm/fat-tree-k4.topo", 240, {24, 14, 24, 24, 20, 20, 48}, 1, false},
    {SHARED "opensm/fat-tree-k8.topo", 16256, {448, 124, 448, 448, 208, 208, 1792}, 1, false},
    {SHARED "opensm/fat-tree-k8-cut3.topo", 16256, {440, 252, 440, 440, 228, 228, 1728}, 2, false},
    {SHARED "opensm/leaf-spine-half.topo", 2256, {80, 80, 80, 80, 80, 80, 320}, 1, false},
    {SHARED "opensm/ring5.topo", 20, {3, 0, 4, 4, 3, 3, 3}, 2, true},
    {SHARED "opensm/torus4x4.topo", 240, {14, 0, 22, 22, 13, 13, 12}, 3, true},
    {SHARED "fabrics/stage-qdr-fdr10.topo", 20880, {472, 480, 472, 472, 472, 472, 960}, 1, false},
    {SHARED "fabrics/topograph-ndr.topo",
     338142,
     {2408, 2196, 2408, 2408, 985, 985, 9576},
     2,
     true},
    {SHARED "fabrics/selene-compute-hdr.topo",
     18839940,
     {13105, 14659, 13006, 13006, 13008, 13008, 537872},
     8,
     true},
};

TEST_ROWS_WITH(no_worse_on_reach_and_loops_and_within_5_percent_on_load, G_N_ELEMENTS(measured),
               SHARED "opensm")
{
    g_autoptr(Topology) topology = load_fabric(measured[_i].path);
    for (int engine = 0; engine < ENGINE_COUNT; engine++) {
        g_autoptr(Routes) routes = try_engine(engine, topology, NULL);
        ck_assert_int_eq(!routes, !measured[_i].load[engine]);
        if (!routes)
            continue;
        g_autoptr(Verdict) verdict = routes_judge(routes, topology);
        ck_assert_uint_eq(verdict->pairs, measured[_i].pairs);
        ck_assert_uint_eq(verdict->unreachable + verdict->misdelivered, 0);
        ck_assert_uint_le(verdict->max_link_load, measured[_i].load[engine] * 105 / 100);
        if (!measured[_i].shortest_paths_loop || (engine != MINHOP && engine != SSSP))
            ck_assert_uint_eq(verdict->credit_loop->len, 0);
        if (engine == DOR)
            ck_assert_uint_eq(verdict->max_link_load, measured[_i].load[DOR]);
        else
            ck_assert_uint_le(routes->vl_count, engine == DFSSSP ? measured[_i].dfsssp_vls : 1);
    }
}
