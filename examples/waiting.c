/* A program that is slow without being busy: its workers hold a lock while they wait for a disk.
 *
 *     sonde record --off-cpu waiting && sonde report
 */
#include <pthread.h>
#include <time.h>

#define KEEP_APART __attribute__((noinline))

enum {
	WORKERS = 3,
	REQUESTS = 20
};

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned long checksum;

static KEEP_APART void read_from_disk(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 5000000 }, NULL);
	checksum++;
}

static KEEP_APART void look_up(void)
{
	pthread_mutex_lock(&cache_lock);
	read_from_disk();
	pthread_mutex_unlock(&cache_lock);
	checksum++;
}

static KEEP_APART void render(void)
{
	for (int i = 0; i < 1000000; i++)
		checksum = checksum * 31 + 7;
}

static void *serve(void *unused)
{
	for (int i = 0; i < REQUESTS; i++) {
		look_up();
		render();
	}
	return unused;
}

int main(void)
{
	pthread_t workers[WORKERS];

	for (int i = 0; i < WORKERS; i++) {
		if (pthread_create(&workers[i], NULL, serve, NULL))
			return 1;
	}
	for (int i = 0; i < WORKERS; i++)
		pthread_join(workers[i], NULL);
	return 0;
}
