/* What the parts of the tracer share.
 *
 * host.c is what the core calls, on its user's thread. The tracer's own thread runs loop.c, which
 * relays every stop; tasks.c follows forks, execs and exits for it, and sampler.c decides whom to
 * interrupt and takes the samples. pmu.c gives them, and the counts, to events.
 */
#ifndef CORE_TIMER_INTERNAL_H
#define CORE_TIMER_INTERNAL_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "base/table.h"
#include "core/pmu.h"
#include "core/timer/alarm.h"
#include "core/timer/maps.h"
#include "core/timer/restart.h"

#define TRACER_RATE_MAX_HZ 10000
#define TRACER_FRAMES_MAX 127 /* along frame pointers, as the kernel's default */

enum usage_kind {
	USAGE_CPU_NS,
	USAGE_MINOR_FAULTS,
	USAGE_MAJOR_FAULTS,
	USAGE_SWITCHES,
	USAGE_KINDS
};

struct traced_process {
	size_t thread_count;
	struct tracee_maps maps;
};

/* A command that the tracer launched. */
struct launched {
	struct backend_command command; /* its descriptor is an eventfd */
	struct backend_command *child;
	struct tracer *tracer;
	bool started, is_traced;
	/* From the tracer's thread, with the core's lock. */
	bool reaped;
	int wait_status;
	struct rusage usage;
	struct launched *next;
};

/* Where a thread was at its last sample. */
struct capture {
	struct tracee_registers registers; /* no layout if there is none */
	ARRAY(uint8_t) stack;
	ARRAY(uint64_t) chain;
};

/* A thread, in the core's memory. It is its task's host_data. */
struct traced {
	/* With the core's lock. */
	struct core_task *task;
	uint64_t usage[USAGE_KINDS];
	bool usage_final; /* /proc has no more to say */
	struct traced *next_to_seize;
	atomic_int samplers; /* its started sampling events */
	atomic_uint stops;   /* context switches that were the tracer's doing */

	/* The rest is for the tracer's thread. */
	pid_t tid;
	size_t index;
	struct traced_process *process;
	struct procfs files;
	int *seize_result; /* where its launcher waits for that; NULL if it is attached to */
	bool attached;	   /* it ran before, and may be a child of the host program */
	bool is_new;	   /* a thread that has not stopped yet */
	bool exiting;
	bool interrupted; /* and has not stopped since */
	bool unwatched;	  /* what it has used since charged_ns is for no event */
	int cpu;
	uint64_t stack_top; /* nothing above is part of a call stack; zero if unknown */

	struct procfs_schedule at_poll, at_stop;
	uint64_t interrupted_ns;
	uint64_t asleep_since_ns; /* at the latest; zero if it may be awake */
	uint64_t charged_ns;	  /* the CPU time that samples account for */
	uint64_t call_ns;	  /* the part of it at the end of system calls */
	uint64_t system_ns;	  /* as the kernel counts it */
	uint64_t checked_pc;	  /* its mapping was checked just before the interrupt */
	uint64_t genuine_cpu_ns;  /* when restart.genuine_pc was set */
	struct capture capture;
	struct restart restart;
};

struct tracer {
	struct core_host host;
	struct core_pmu pmu;
	enum arch arch;
	int cpu_count;

	pthread_t thread;
	pid_t tid;
	timer_t alarm;
	sem_t answered; /* after the thread's start, and after seizing a command */
	int start_result;
	bool has_schedstat;
	atomic_bool has_news, quitting;

	/* With the core's lock. */
	struct traced *to_seize;
	struct launched *commands;
	/* What the events that were opened need. */
	atomic_uint period_ns;
	atomic_uint stack_bytes;
	atomic_bool wants_chain, wants_data_maps, wants_counts;

	/* For the tracer's thread. */
	ARRAY(struct traced *) threads;
	struct table by_tid;
	long spare_fds;
	size_t next_sleeper;
	size_t nearly_stopped; /* interrupted on other CPUs in this tick */
};

/* loop.c */
int tracer_start(struct tracer *tracer);
/* Makes the thread look at to_seize, period_ns and quitting. Safe in a signal handler. */
void tracer_wake(struct tracer *tracer);
/* Lets all tracees go, and joins the thread. */
void tracer_stop(struct tracer *tracer);

/* tasks.c. With the core's lock, these two give a task its host_data, and end both. */
struct traced *traced_new(struct core_task *task);
void traced_end(struct traced *thread);
/* The others run on the tracer's thread, without the lock. */
void tracer_seize_waiting(struct tracer *tracer);
/* A tracee that the kernel attached. `parent` may be NULL. Returns NULL if it is gone. */
struct traced *tracer_adopt(struct tracer *tracer, pid_t tid, struct traced *parent);
/* Reports an exec, and returns the thread that made it, which now has that tid. */
struct traced *tracer_exec(struct tracer *tracer, pid_t tid, pid_t former_tid);
/* Notes the thread's name and CPU. Returns whether it is runnable. */
bool tracer_look_at(struct tracer *tracer, struct traced *thread);
void tracer_forget(struct tracer *tracer, struct traced *thread);
void tracer_reap(struct tracer *tracer, pid_t tid);

/* sampler.c */
void sampler_tick(struct tracer *tracer, uint64_t now_ns);
void sampler_interrupt(struct traced *thread, uint64_t now_ns);
/* Brings at_stop up to date, for a thread that is stopped or dead. */
void sampler_read_clock(struct tracer *tracer, struct traced *thread);
/* Whether the stop after an interrupt is a fair sample. */
bool sampler_accepts(const struct tracer *tracer, struct traced *thread,
		     const struct tracee_registers *registers);
/* While the thread is stopped: keeps its place, and reports the mappings for it. */
void sampler_capture(struct tracer *tracer, struct traced *thread,
		     const struct tracee_registers *registers);
/* At any time after: charges the CPU time up to at_stop to that place. */
void sampler_charge(struct tracer *tracer, struct traced *thread, bool last);

/* pmu.c, with the core's lock. */
void timer_pmu_init(struct tracer *tracer);
bool timer_pmu_can_sample(const struct attr *attr);
/* Reads thread->usage anew from /proc. */
void timer_pmu_read_usage(struct tracer *tracer, struct traced *thread);
uint64_t timer_pmu_task_time_ns(struct core_host *host, struct core_task *task);
/* Gives a sample to the thread's events. Its period is the CPU time that it stands for. */
void timer_pmu_sample(struct tracer *tracer, struct traced *thread, struct sonde_sample *sample,
		      bool last);

#endif
