/* Drives headless Chromium as a reader would, with the mouse and the keyboard, over the DevTools
 * protocol. Anything that the page logs or throws fails the test. */
#pragma once

#include "tests/support/test.h"

/* A path that does not exist if there is no Chromium, for TEST_WITH. */
const char *chromium_path(void);

typedef struct Browser Browser;

/* Returns once the page has drawn itself. */
Browser *browser_open(const char *path);
void browser_close(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_close)

/* The value of a JavaScript expression as text, which lasts until the browser is closed. */
const char *browser_evaluate(Browser *browser, const char *expression);
/* Waits until the expression is true. */
void browser_await(Browser *browser, const char *condition);
/* The text of each element that a CSS selector matches, joined by "|". */
const char *browser_text(Browser *browser, const char *selector);
/* The number with which the first match begins. */
double browser_number(Browser *browser, const char *selector);
int browser_count(Browser *browser, const char *selector);

/* Clicks the first match, at a part of its width. With `text`, the first that reads so. */
void browser_click_at(Browser *browser, const char *selector, const char *text, double part);
#define browser_click(browser, selector, text) browser_click_at(browser, selector, text, 0.5)
/* Presses a key for each character; "\r" is Enter. */
void browser_type(Browser *browser, const char *keys);
