/* CoreSight trace in perf.data. The records are gathered first, and the trace is decoded after. */
#ifndef PROFILE_CS_ETM_H
#define PROFILE_CS_ETM_H

#include "profile/profile.h"
#include "trace/capture.h"

/* Bytes of an AUX area: those that an AUX record announces, or that an AUXTRACE record holds. */
struct aux_span {
	uint64_t start, size_bytes; /* among all that the area carried */
	struct capture_segment segment;
	uint64_t flags; /* of an AUX record */
	bool restarted; /* an ITRACE_START came since the AUX record before */
	bool announced; /* by some AUX record */
};

struct cs_etm {
	struct samples *stream;
	struct capture *capture;
	bool ready; /* the capture is complete */
	bool found; /* and the recording holds CoreSight trace */

	uint64_t order;
	ARRAY(struct aux_span) announcements, payloads;
	struct table buffer_of_queue, hardware_ids, last_activity;
	uint64_t spooled_bytes;
	bool spools;

	int instruction_event, branch_event;
	struct synthesizer *synthesizer;
};

/* cs_etm_records.c. These return 0 or a negative errno. */
int cs_etm_note(struct cs_etm *etm, const struct reader_item *item, struct sonde_error *error);
/* Completes the capture, after the last record. */
int cs_etm_complete(struct cs_etm *etm, struct sonde_error *error);

/* cs_etm_info.c: adds a source for each CPU. Returns 1, 0 for other trace, or a negative errno. */
int cs_etm_read_info(struct cs_etm *etm, bool *snapshots, struct sonde_error *error);

/* cs_etm_samples.c */
int cs_etm_next_sample(struct cs_etm *etm, struct observation *made, struct sonde_error *error);
void cs_etm_free_samples(struct synthesizer *synthesizer);
/* The gaps that the samples have met, or NULL. */
const struct trace_tally *cs_etm_sample_tally(const struct synthesizer *synthesizer);

/* cs_etm_profile.c */
int cs_etm_add_to_profile(struct cs_etm *etm, struct sonde_profile *profile,
			  struct sonde_error *error);

/* cs_etm_ranges.c: fills in the profile's ranges and branches. */
int cs_etm_count_ranges(struct cs_etm *etm, struct sonde_profile *profile,
			struct sonde_error *error);

/* cs_etm_calls.c: fills in the profile's calls. */
int cs_etm_collect_calls(struct cs_etm *etm, struct sonde_profile *profile,
			 struct sonde_error *error);

/* cs_etm.c */
/* Returns the thread's name, or what stands in for it. NULL when out of memory. */
const char *cs_etm_comm(struct cs_etm *etm, const struct trace_thread *thread);
/* Reads a stream to its end, and returns its trace, which the stream owns. The input must not have
 * no_itrace. Returns 0, -ENODATA if there is none, or an error of samples_next(). */
int cs_etm_capture(struct samples *stream, struct capture **capture, struct sonde_error *error);

#endif
