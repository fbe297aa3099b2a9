/* The ends that can come at any moment: a signal, and the want of memory. Neither leaves a file. */
#ifndef DAYU_BASE_ABRUPT_H
#define DAYU_BASE_ABRUPT_H

/* Called once, at the start. Running out of memory ends the program with `status`. */
void abrupt_prepare(int status);

/* Creates a file as g_mkstemp_full does, and removes it at an abrupt end. `template` must last
 * until abrupt_forget. There may be two at once. */
int abrupt_create(char *template, int permissions);
void abrupt_forget(const char *path);

_Noreturn void abrupt_out_of_memory(void);

#endif
