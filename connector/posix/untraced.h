/* A program that is started without DaYu's variables leaves no trace, so its starter tells of it.
 */
#ifndef DAYU_POSIX_UNTRACED_H
#define DAYU_POSIX_UNTRACED_H

/* As a program starts. `program` is a path, a name to search for, or NULL. */
void untraced_note(const char *program, char *const *words, char *const *variables);

/* A child of vfork can only leave its note in its parent's memory. This records it. */
void untraced_record_noted(void);

#endif
