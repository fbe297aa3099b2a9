#ifndef DAYU_RECORD_SPAWN_H
#define DAYU_RECORD_SPAWN_H

/* Runs the program at the path words[0] to its end, untraced. The traced program gets no signal
 * from it, and cannot wait for it. Called under the lock; async-signal-safe. */
void spawn_and_wait(const char *const *words);

#endif
