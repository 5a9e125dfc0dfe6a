#include "held_output.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"

enum {
	HELD_BYTES = 16384
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool holding;
static char ring[HELD_BYTES];
static size_t added_bytes;

static void hold(const char *bytes, size_t size_bytes)
{
	for (size_t i = 0; i < size_bytes; i++)
		ring[added_bytes++ % HELD_BYTES] = bytes[i];
}

void held_output_begin(void)
{
	pthread_mutex_lock(&lock);
	holding = true;
	pthread_mutex_unlock(&lock);
}

void held_output_end(void)
{
	pthread_mutex_lock(&lock);
	if (added_bytes >= HELD_BYTES) {
		say("only the end of the output was kept; redirect it to have it all");
		fwrite(ring + added_bytes % HELD_BYTES, 1, HELD_BYTES - added_bytes % HELD_BYTES,
		       stderr);
	}
	fwrite(ring, 1, added_bytes % HELD_BYTES, stderr);
	added_bytes = 0;
	holding = false;
	pthread_mutex_unlock(&lock);
}

long held_output_read(int fd)
{
	char bytes[HELD_BYTES];
	ssize_t got = read(fd, bytes, sizeof(bytes));

	pthread_mutex_lock(&lock);
	hold(bytes, got > 0 ? (size_t)got : 0);
	pthread_mutex_unlock(&lock);
	return got;
}

void held_output_notice(void *context, const char *message)
{
	static const char prefix[] = "sonde: warning: ";

	pthread_mutex_lock(&lock);
	if (holding) {
		hold(prefix, strlen(prefix));
		hold(message, strlen(message));
		hold("\n", 1);
	} else {
		print_notice(context, message);
	}
	pthread_mutex_unlock(&lock);
}
