/* Ctrl-C and SIGTERM for a command that has something to save. Until it defers them they end the
 * program at once, as a second Ctrl-C does afterwards; either way no draft is left behind. */
#pragma once

/* From now on, the first of them is only noted, and `notice` goes to standard error. It still ends
 * the program if that computes for another half second without calling interruption_wait. */
void interruption_defer(const char *notice);
/* Lifts that limit, for now and for a signal that is yet to come. */
void interruption_wait(void);
/* The signal that was noted, or 0. */
int interruption_signal(void);
/* If one was noted, ends the program by it, which tells a shell to leave its loop. */
void interruption_resume(void);
