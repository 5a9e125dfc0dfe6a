/* Vetting a tracepoint's format: its fields, and the "print fmt" expression that ends it.
 * libtraceevent takes both on trust: it leaks on a malformed field, and a division by zero or an
 * unknown field kills the process. */
#ifndef PERFDATA_PRINT_FORMAT_H
#define PERFDATA_PRINT_FORMAT_H

#include <stdbool.h>

#define PRINT_FORMAT_LABEL "print fmt:"

/* Whether the text before the label is as a kernel writes it. Attributes in the types of fields
 * change nothing that is printed, and are overwritten with spaces. */
bool print_format_vet_fields(char *fields);

/* `fields` is the text before the label, and `expression` the text after it. */
bool print_format_is_safe(const char *fields, const char *expression);

#endif
