/* Reporting mappings. QEMU maps the guest's files into its own address space, so its own list has
 * them all, with their real paths: the program, its loader, libraries and generated code. That list
 * does not say which are executable, so one is reported when code in it is first translated. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plugin.h"
#include "sigreturn.h"

enum {
	REPORTED_MAX = 1024,
};

struct range {
	uint64_t start, end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct range reported[REPORTED_MAX];
static size_t reported_count;

/* Returns whether the address is new, and then remembers the range. */
static bool remember(uint64_t address, const struct range *range)
{
	bool found = false;

	pthread_mutex_lock(&lock);
	for (size_t i = reported_count; !found && i--;)
		found = address >= reported[i].start && address < reported[i].end;
	if (!found && range) {
		/* Forgetting costs only a second report. */
		reported_count %= REPORTED_MAX;
		reported[reported_count++] = *range;
	}
	pthread_mutex_unlock(&lock);
	return !found;
}

void mappings_forget(uint64_t address, uint64_t size_bytes)
{
	pthread_mutex_lock(&lock);
	for (size_t i = reported_count; i--;) {
		if (address < reported[i].end && address + size_bytes > reported[i].start)
			reported[i] = reported[--reported_count];
	}
	pthread_mutex_unlock(&lock);
}

/* START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH */
static bool parse_if_holds(char *line, uint64_t host_address, struct link_mail *mail)
{
	uint64_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);

	if (host_address < start || host_address >= end)
		return false;
	if (start < guest.base)
		start = guest.base;
	mail->address = start - guest.base;
	mail->size_bytes = end - start;
	mail->file_offset = strtoull(line + strlen(" rwxp"), &line, 16);
	mail->major = (uint32_t)strtoul(line, &line, 16);
	mail->minor = (uint32_t)strtoul(line + 1, &line, 16);
	mail->inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	snprintf(mail->text, sizeof(mail->text), "%.*s", (int)strcspn(line, "\n"), line);
	return true;
}

/* The process's own list is empty once its first thread has exited. */
static void describe(uint64_t address, struct link_mail *mail)
{
	FILE *list = fopen("/proc/thread-self/maps", "re");
	size_t line_bytes = 0;
	char *line = NULL;

	*mail = (struct link_mail){ .address = address - address % GUEST_PAGE_BYTES,
				    .size_bytes = GUEST_PAGE_BYTES };
	if (!list)
		return;
	while (getline(&line, &line_bytes, list) > 0 &&
	       !parse_if_holds(line, (uintptr_t)guest_memory(address), mail))
		continue;
	free(line);
	fclose(list);
}

static bool is_sigreturn_page(uint64_t address, const struct link_mail *mail)
{
	return !mail->text[0] && address % GUEST_PAGE_BYTES == 0 &&
	       !memcmp(guest_memory(address), sigreturn_code, SIGRETURN_BYTES);
}

void mappings_report(uint64_t address)
{
	struct link_mail *mail = remember(address, NULL) ? queue_mail() : NULL;

	if (!mail)
		return;
	describe(address, mail);
	if (is_sigreturn_page(address, mail))
		*mail = (struct link_mail){ .address = address,
					    .size_bytes = GUEST_PAGE_BYTES,
					    .file_offset = SIGRETURN_FILE_OFFSET,
					    .text = SIGRETURN_FILE };
	remember(address, &(struct range){ mail->address, mail->address + mail->size_bytes });
	queue_send_mail(LINK_MAPPING);
}

static void take_lock(void)
{
	pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
	pthread_mutex_unlock(&lock);
}

void mappings_install(void)
{
	pthread_atfork(take_lock, drop_lock, drop_lock);
}
