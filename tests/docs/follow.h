/* Holds a page to the product, by taking its steps at a desk. A command that does not run as it is
 * typed is reported on standard output. */
#pragma once

/* NULL if all is well, or else an owned "PATH:LINE: cause". */
char *follow_text(const char *path, const char *text);
void assert_page_holds(const char *path);
