/* Prints the perf_event_attr of each event in a list: event_attributes cycles:u,L1-dcache-loads */
#include <linux/perf_event.h>
#include <stdio.h>

#include <sonde/events.h>

enum {
	EVENTS_MAX = 64
};

#define SHOW(member) printf(#member "=%#llx ", (unsigned long long)attr->member)

int main(int argc, char **argv)
{
	struct perf_event_attr attrs[EVENTS_MAX];
	struct sonde_error error;
	int count = sonde_events_encode(argc > 1 ? argv[1] : "cycles", attrs, sizeof(*attrs),
					EVENTS_MAX, &error);

	if (count < 0) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	for (int i = 0; i < count && i < EVENTS_MAX; i++) {
		const struct perf_event_attr *attr = &attrs[i];

		SHOW(type);
		SHOW(config);
		SHOW(config1);
		SHOW(config2);
		SHOW(bp_type);
		SHOW(exclude_user);
		SHOW(exclude_kernel);
		SHOW(exclude_hv);
		SHOW(exclude_idle);
		SHOW(exclude_host);
		SHOW(precise_ip);
		SHOW(pinned);
		SHOW(exclusive);
		putchar('\n');
	}
	return 0;
}
