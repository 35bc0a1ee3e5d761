#include "models/topology/survey.h"
#include "tests/topology/fabrics.h"

static void assert_tiers(const char *spec, const unsigned *switches, unsigned count)
{
    g_autoptr(Topology) topology = load_spec(spec, NULL);
    g_autoptr(Survey) survey = survey_new(topology);
    ck_assert_uint_eq(survey->tiers->len, count);
    for (unsigned i = 0; i < count; i++)
        ck_assert_uint_eq(g_array_index(survey->tiers, TierCount, i).switches, switches[i]);
}

TEST(tiers_follow_the_cabling)
{
    assert_tiers("fat-tree:k=6", (unsigned[]){18, 18, 9}, 3);
    assert_tiers("ring:switches=5", (unsigned[]){5}, 1);
}

TEST(an_empty_leaf_is_still_a_leaf)
{
    assert_tiers("graph { node [type=switch]; {full empty} -- {s0 s1}; h [type=hca]; h -- full }",
                 (unsigned[]){2, 2}, 2);
}

/* The switches' descriptions say which tier their operators meant them for. */
TEST_WITH(real_tiers_are_those_that_the_operators_named, SHARED "fabrics")
{
    assert_tiers(SHARED "fabrics/selene-compute-hdr.topo", (unsigned[]){204, 322, 140}, 3);
    assert_tiers(SHARED "fabrics/ufm-director-hdr.topo", (unsigned[]){160, 160, 80}, 3);
}

TEST(each_oddity_is_counted_with_an_example)
{
    g_autoptr(Topology) topology =
        load_spec("graph { sw [type=switch]; node [type=hca]; sw:5 -- sw:6; a -- sw;"
                  " b -- sw [width=\"1x\"]; lost; node [description=twin]; c -- d }",
                  NULL);
    g_autoptr(Survey) survey = survey_new(topology);
    g_ptr_array_add(survey->oddities, NULL);
    g_autofree char *got = g_strjoinv("\n", (char **)survey->oddities->pdata);
    assert_same_lines(got, "nodes cut off from the largest of 3 islands: 3 (such as lost)\n"
                           "loop-back cables: 1 (sw:5 to sw:6)\n"
                           "cables on one lane: 1 (b:1 to sw:2)\n"
                           "nodes named by GUID, for want of a unique description: 2 (such as "
                           "\"twin\")");
}
