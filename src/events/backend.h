/* The seam between what produces events and what consumes them.
 *
 * A backend has the semantics of perf_event_open(2) and fills rings of the kernel's layout. Its
 * users never ask which one they have. Operations return 0 or the negative errno that the kernel
 * would give, and are called from one thread at a time. Those that control and read an open event
 * are also safe in a signal handler.
 */
#ifndef EVENTS_BACKEND_H
#define EVENTS_BACKEND_H

#include <sys/resource.h>
#include <sys/types.h>

#include "base/arch.h"
#include "base/error.h"
#include "events/pmu.h"

struct backend;

/* One event on one CPU and thread. A backend puts this at the start of its own state. */
struct backend_event {
	/* Readable when its ring wakes the reader; hangs up once its tasks have all exited. */
	int poll_fd;
	bool reads_plainly; /* the backend's read() is no more than read(2) of poll_fd */
};

struct backend_target {
	pid_t tid;	     /* -1 for all; 0 for the caller; a cgroup's descriptor with the flag */
	int cpu;	     /* -1 for any */
	unsigned long flags; /* PERF_FLAG_PID_CGROUP or 0 */
};

struct backend_mapping {
	uint64_t offset; /* zero for the data ring; the control page's aux_offset for AUX */
	size_t size_bytes;
	bool read_only;
};

/* A request that failed. */
struct backend_failure {
	int code; /* a positive errno value */
	const struct attr *attr;
	struct backend_target target;
	size_t mapping_bytes; /* of all rings together; zero if it was the opening that failed */
};

struct backend_limits {
	uint64_t sample_rate_hz; /* may fall while events run */
	uint64_t ring_bytes;	 /* for all mappings together; UINT64_MAX for no limit */
};

struct launch_options {
	char *const *argv; /* the first is looked up in PATH */
	bool stdout_to_stderr;
};

/* A launched command. A backend puts this at the start of its own state. */
struct backend_command {
	pid_t pid;
	int poll_fd; /* readable once it has ended; -1 if the only way to know is to ask */
	bool ended;
	int wait_status; /* these two are set once it has ended */
	struct rusage usage;
};

struct backend_ops {
	/* `leader` is NULL, or the open leader of the event's group. */
	int (*open)(struct backend *backend, const struct attr *attr,
		    const struct backend_target *target, struct backend_event *leader,
		    struct backend_event **event);
	void (*close)(struct backend_event *event);

	int (*enable)(struct backend_event *event, bool whole_group);
	int (*disable)(struct backend_event *event, bool whole_group);
	/* Enables the event for that many more overflows. */
	int (*refresh)(struct backend_event *event, int overflows);
	/* As PERF_EVENT_IOC_PERIOD, which takes hertz from most events opened by frequency. */
	int (*set_period)(struct backend_event *event, uint64_t period);
	/* Sends the event's records to the ring that is mapped on `owner`. */
	int (*set_output)(struct backend_event *event, struct backend_event *owner);
	int (*set_filter)(struct backend_event *event, const char *filter);
	int (*pause_output)(struct backend_event *event, bool paused);
	int (*id)(struct backend_event *event, uint64_t *id);
	/* Sends a signal to a thread at each overflow, with poll_fd as its si_fd. 0 stops that. */
	int (*set_signal)(struct backend_event *event, int signal, pid_t tid);
	/* Gives the words of the event's read_format. Returns their size in bytes. */
	ssize_t (*read)(struct backend_event *event, uint64_t *words, size_t size_bytes);
	/* Ends the wake-up of the event's ring, before the ring is read. NULL where poll() does
	 * that by itself. Set it as the ring's `acknowledge`, as event_set_map() does. */
	void (*acknowledge)(struct backend_event *event);

	int (*map)(struct backend_event *event, const struct backend_mapping *mapping,
		   void **start);
	void (*unmap)(struct backend_event *event, void *start, size_t size_bytes);

	/* Names the obstacle behind a failure, and its remedy, without naming the event. */
	void (*explain)(struct backend *backend, const struct backend_failure *failure,
			struct sonde_error *error);
	void (*limits)(struct backend *backend, struct backend_limits *limits);
	/* Fills an empty list with the CPUs that events can be opened on. */
	int (*cpus)(struct backend *backend, struct cpu_list *cpus);
	/* Each is called once. Users go through the functions below. */
	int (*list_pmus)(struct backend *backend, struct pmu_list *pmus);
	int (*describe_pmu)(struct backend *backend, struct pmu *pmu);
	/* Returns a descriptor of tracefs's top folder, which stays the backend's. */
	int (*tracefs)(struct backend *backend, struct sonde_error *error);

	/* Creates a process that waits just before its exec, so that events can be opened on it. */
	int (*launch)(struct backend *backend, const struct launch_options *options,
		      struct backend_command **command, struct sonde_error *error);
	/* Lets it go on, and fails if the exec does. */
	int (*start_command)(struct backend_command *command, struct sonde_error *error);
	/* Sets `ended` if it has. With `block`, waits for that. */
	int (*wait_command)(struct backend_command *command, bool block);
	int (*signal_command)(struct backend_command *command, int signal);
	/* A command that was never started is ended; a running one runs on. */
	void (*free_command)(struct backend_command *command);

	void (*free)(struct backend *backend);
};

/* A machine other than the one that sonde runs on. This kernel's version, CPUs and resource usage
 * say nothing about it, and perf's default events do not exist there. */
struct backend_guest {
	const char *cpu_description;
	const char *sampled_events; /* these three are its defaults */
	uint64_t period;
	const char *counted_events;
	uint16_t chain_frames; /* its call chains are exact up to this depth, and need no unwinding
				*/
};

/* A backend puts this at the start of its own state. */
struct backend {
	const struct backend_ops *ops;
	const char *name;	/* as recordings give it */
	enum arch arch;		/* of the code that it observes */
	const char *root;	/* what comes before "/proc" and "/sys"; usually empty */
	bool user_samples_only; /* time in the kernel is charged to the user code that caused it */
	const struct backend_guest *guest; /* NULL if it observes this machine */
	struct pmu_list pmus;
	bool pmus_listed;
};

/* Fills in backend->pmus with names and types, unless that was done. */
int backend_list_pmus(struct backend *backend);
/* Fills in the rest of one of them, unless that was done. */
int backend_describe_pmu(struct backend *backend, struct pmu *pmu);
/* Its events and commands have been closed and freed. Takes NULL. */
void backend_free(struct backend *backend);

#endif
