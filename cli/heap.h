/* The command's heap. A library has no business changing its host's, so this is not in libsonde. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

/* Asks for huge pages under the tables of a decode or a report, which are probed all over and miss
 * the TLB. Does nothing with another allocator than glibc's. */
void heap_use_huge_pages(void);

#endif
