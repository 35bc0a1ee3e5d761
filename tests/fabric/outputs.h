/* Holds a scenario to the same results, capture and trace, byte for byte. */
#pragma once

/* On 1, 2 and 7 shards, with observers and without. */
void assert_same_on_any_shards(const char *text);
