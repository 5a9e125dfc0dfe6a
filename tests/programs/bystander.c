/* Usage: bystander SCENE. Does things that a tracer can disturb, and prints what it saw. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* An emulated machine gets less to do. */
#ifndef SHRINK
#define SHRINK 1
#endif

enum {
	CHUNK_BYTES = (4 << 20) / SHRINK,
	RALLY_STROKES = 5000 / SHRINK,
	SHELL_STEPS = 20000 / SHRINK,
};

static volatile sig_atomic_t deliveries, wrong_details;
static unsigned char chunk[CHUNK_BYTES];

static long now_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void spin(long duration_ms)
{
	long end_ms = now_ms(CLOCK_THREAD_CPUTIME_ID) + duration_ms;

	while (now_ms(CLOCK_THREAD_CPUTIME_ID) < end_ms)
		continue;
}

static int wait_for_nothing(int timeout_ms)
{
	int fd = epoll_create1(0), result;
	struct epoll_event event;

	result = epoll_wait(fd, &event, 1, timeout_ms) < 0 ? errno : 0;
	close(fd);
	return result;
}

struct rally {
	int in[2], out[2];
	long failures;
};

static void *play(void *argument)
{
	struct rally *rally = argument;
	struct epoll_event event = { .events = EPOLLIN };
	int fd = epoll_create1(0);
	char ball;

	epoll_ctl(fd, EPOLL_CTL_ADD, rally->in[0], &event);
	for (int i = 0; i < RALLY_STROKES; i++) {
		rally->failures += write(rally->out[1], "", 1) != 1;
		rally->failures += epoll_wait(fd, &event, 1, 100000) != 1;
		rally->failures += read(rally->in[0], &ball, 1) != 1;
	}
	return NULL;
}

/* Two threads are forever entering and leaving epoll_wait. */
static void epoll_rally(void)
{
	struct rally ours = { 0 }, theirs = { 0 };
	pthread_t thread;

	if (pipe(ours.in) || pipe(theirs.in))
		exit(1);
	ours.out[1] = theirs.in[1];
	theirs.out[1] = ours.in[1];
	pthread_create(&thread, NULL, play, &theirs);
	play(&ours);
	pthread_join(thread, NULL);
	printf("%ld failures\n", ours.failures + theirs.failures);
}

/* The pest goes on until the waits have ended, so timeouts that began anew would never pass. */
static void ignored_signals(void)
{
	pid_t parent = getpid(), pest;
	long began_ms = now_ms(CLOCK_MONOTONIC);
	sigset_t none;
	int result;

	signal(SIGUSR1, SIG_IGN);
	pest = fork();
	while (!pest) {
		if (kill(parent, SIGWINCH) || kill(parent, SIGUSR1))
			_exit(0);
		usleep(2000);
	}
	result = wait_for_nothing(100);
	printf("errno %d, early %d\n", result, now_ms(CLOCK_MONOTONIC) - began_ms < 100);
	sigemptyset(&none);
	result = sigtimedwait(&none, NULL, &(struct timespec){ .tv_nsec = 100000000 });
	printf("%d, errno %d\n", result, errno);
	printf("early %d\n", now_ms(CLOCK_MONOTONIC) - began_ms < 200);
	kill(pest, SIGKILL);
	wait(NULL);
}

static void on_signal(int number, siginfo_t *details, void *context)
{
	(void)context;
	if (number == SIGRTMIN) {
		wrong_details += details->si_code != SI_QUEUE || details->si_pid != getpid() ||
				 details->si_value.sival_int != deliveries;
		deliveries++;
	}
}

static void caught_signals(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };
	struct itimerval often = { { .tv_usec = 10000 }, { .tv_usec = 10000 } };

	sigaction(SIGRTMIN, &action, NULL);
	sigaction(SIGALRM, &action, NULL);
	sigaction(SIGTRAP, &action, NULL);
	for (int i = 0; i < 500; i++)
		sigqueue(getpid(), SIGRTMIN, (union sigval){ .sival_int = i });
	raise(SIGTRAP);
	printf("%d deliveries, %d wrong\n", deliveries, wrong_details);
	setitimer(ITIMER_REAL, &often, NULL);
	for (int i = 0; i < 5; i++)
		printf("errno %d\n", wait_for_nothing(-1));
}

static void drain(int fd)
{
	unsigned long hash = 0;

	for (ssize_t got; (got = read(fd, chunk, sizeof(chunk))) > 0;) {
		for (ssize_t i = 0; i < got; i++)
			hash = hash * 31 + chunk[i];
	}
	printf("hash %lx\n", hash);
	exit(0);
}

static void long_transfers(void)
{
	int zeros = open("/dev/zero", O_RDONLY), ends[2], short_ones = 0;

	for (int i = 0; i < 100; i++)
		short_ones += read(zeros, chunk, sizeof(chunk)) != sizeof(chunk);
	if (pipe(ends))
		exit(1);
	if (!fork()) {
		close(ends[1]);
		drain(ends[0]);
	}
	for (size_t i = 0; i < sizeof(chunk); i++)
		chunk[i] = (unsigned char)(i % 251);
	for (int i = 0; i < 8; i++)
		short_ones += write(ends[1], chunk, sizeof(chunk)) != sizeof(chunk);
	close(ends[1]);
	wait(NULL);
	printf("%d short\n", short_ones);
}

static void stop_and_continue(pid_t child, int signal, clockid_t clock)
{
	long stopped_ms;
	int status;

	kill(child, signal);
	waitpid(child, &status, WUNTRACED);
	stopped_ms = now_ms(clock);
	usleep(30000);
	printf("status %x, ran on %d\n", status, now_ms(clock) > stopped_ms + 5);
	kill(child, SIGCONT);
	waitpid(child, &status, WCONTINUED);
	printf("status %x\n", status);
	while (now_ms(clock) < stopped_ms + 5)
		usleep(1000);
}

static void job_control(void)
{
	pid_t child = fork();
	clockid_t clock;
	int status;

	if (!child)
		spin(100000);
	/* A group with no parent elsewhere in its session ignores SIGTSTP. */
	setpgid(child, child);
	clock_getcpuclockid(child, &clock);
	stop_and_continue(child, SIGSTOP, clock);
	stop_and_continue(child, SIGTSTP, clock);
	kill(child, SIGKILL);
	waitpid(child, &status, 0);
	printf("status %x\n", status);
}

static void vforks(void)
{
	for (int i = 0; i < 20; i++) {
		/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork): it is the subject */
		pid_t child = vfork();
		int status;

		if (!child) {
			execlp(i % 2 ? "false" : "/no/such/program", "false", NULL);
			_exit(7);
		}
		waitpid(child, &status, 0);
		printf("%x ", status);
	}
}

static void *exec_shell(void *unused)
{
	char steps[16];

	spin(10);
	snprintf(steps, sizeof(steps), "%d", SHELL_STEPS);
	execlp("sh", "sh", "-c", "i=0; while [ $i -lt $0 ]; do i=$((i+1)); done; echo $i; exit 5",
	       steps, NULL);
	return unused;
}

static void *spin_long(void *unused)
{
	spin(100000);
	return unused;
}

static void *outlive(void *unused)
{
	spin(30);
	puts("still here");
	return unused;
}

static void start_thread(void *(*function)(void *))
{
	pthread_t thread;

	pthread_create(&thread, NULL, function, NULL);
}

static void exec_from_thread(void)
{
	start_thread(spin_long);
	start_thread(exec_shell);
	spin(100000);
}

static void leader_leaves(void)
{
	start_thread(outlive);
	pthread_exit(NULL);
}

static void crash(void)
{
	start_thread(spin_long);
	spin(20);
	puts("crashing");
	fflush(stdout);
	*(volatile int *)(size_t)deliveries = 1;
}

static void start_up_state(void)
{
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	for (int number = 1; number <= SIGRTMAX; number++) {
		struct sigaction action = { 0 };

		sigaction(number, NULL, &action);
		printf("%d%d ", sigismember(&blocked, number), action.sa_handler == SIG_IGN);
	}
	printf("next descriptor %d\n", dup(0));
}

int main(int argc, char **argv)
{
#define SCENE(function)             \
	{                           \
#function, function \
	}
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = { SCENE(epoll_rally),	SCENE(ignored_signals), SCENE(caught_signals),
		       SCENE(long_transfers),	SCENE(job_control),	SCENE(vforks),
		       SCENE(exec_from_thread), SCENE(leader_leaves),	SCENE(crash),
		       SCENE(start_up_state) };

	for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (!strcmp(argv[1], scenes[i].name)) {
			scenes[i].play();
			return 0;
		}
	}
	return 2;
}
