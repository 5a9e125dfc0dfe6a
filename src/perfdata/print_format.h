/* Vetting the "print fmt" expression that ends a tracepoint's format.
 * libtraceevent evaluates it on trust: a division by zero or an unknown field kills the process. */
#ifndef PERFDATA_PRINT_FORMAT_H
#define PERFDATA_PRINT_FORMAT_H

#include <stdbool.h>

#define PRINT_FORMAT_LABEL "print fmt:"

/* `fields` is the text before the label, and `expression` the text after it. */
bool print_format_is_safe(const char *fields, const char *expression);

#endif
