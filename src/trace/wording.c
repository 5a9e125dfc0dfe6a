/* Packets, gaps and exceptions in words. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "trace/flow.h"
#include "trace/packet.h"

const char *trace_packet_name(const struct trace_packet *packet)
{
	static const char *const names[] = {
		[TRACE_PACKET_UNSYNCED] = "unsynced",
		[TRACE_PACKET_INVALID] = "invalid",
		[TRACE_PACKET_TRUNCATED] = "truncated",
		[TRACE_PACKET_ASYNC] = "async",
		[TRACE_PACKET_IGNORE] = "ignore",
		[TRACE_PACKET_ATOMS] = "atoms",
		[TRACE_PACKET_CONTEXT] = "context",
		[TRACE_PACKET_TIMESTAMP] = "timestamp",
		[TRACE_PACKET_CYCLES] = "cycles",
		[TRACE_PACKET_EXCEPTION_RETURN] = "exception-return",
		[TRACE_PACKET_EVENT] = "event",
		[TRACE_PACKET_DATA] = "data",
		[TRACE_PACKET_ISYNC] = "isync",
		[TRACE_PACKET_BRANCH] = "branch",
		[TRACE_PACKET_WAYPOINT_UPDATE] = "waypoint-update",
		[TRACE_PACKET_EXCEPTION_ENTRY] = "exception-entry",
		[TRACE_PACKET_TRACE_INFO] = "trace-info",
		[TRACE_PACKET_TRACE_ON] = "trace-on",
		[TRACE_PACKET_ADDRESS] = "address",
		[TRACE_PACKET_EXCEPTION] = "exception",
		[TRACE_PACKET_COMMIT] = "commit",
		[TRACE_PACKET_CANCEL] = "cancel",
		[TRACE_PACKET_MISPREDICT] = "mispredict",
		[TRACE_PACKET_DISCARD] = "discard",
		[TRACE_PACKET_OVERFLOW] = "overflow",
		[TRACE_PACKET_Q] = "q",
		[TRACE_PACKET_CONDITIONAL] = "conditional",
		[TRACE_PACKET_FUNCTION_RETURN] = "function-return",
		[TRACE_PACKET_SOURCE_ADDRESS] = "source-address",
		[TRACE_PACKET_TRANSACTION_START] = "transaction-start",
		[TRACE_PACKET_TRANSACTION_COMMIT] = "transaction-commit",
		[TRACE_PACKET_TIMESTAMP_MARKER] = "timestamp-marker",
		[TRACE_PACKET_INSTRUMENTATION] = "instrumentation",
	};

	return names[packet->kind];
}

PRINTF_LIKE(2) static void add_field(char *text, const char *format, ...)
{
	size_t length = strlen(text);
	va_list arguments;

	if (length && length < TRACE_PACKET_TEXT_BYTES - 1)
		text[length++] = ' ';
	va_start(arguments, format);
	vsnprintf(text + length, TRACE_PACKET_TEXT_BYTES - length, format, arguments);
	va_end(arguments);
}

static void add_value(char *text, const struct trace_packet *packet)
{
	static const char *const reasons[] = { "periodic", "trace-on", "overflow", "debug-exit" };

	switch (packet->kind) {
	case TRACE_PACKET_TIMESTAMP:
	case TRACE_PACKET_EVENT:
	case TRACE_PACKET_INSTRUMENTATION:
		add_field(text, "value=0x%" PRIx64, packet->value);
		break;
	case TRACE_PACKET_Q:
		add_field(text, "instructions=%" PRIu64, packet->value);
		break;
	case TRACE_PACKET_TRACE_INFO:
		add_field(text, "speculation=%" PRIu64, packet->value);
		break;
	case TRACE_PACKET_ISYNC:
		add_field(text, "%s", reasons[packet->value]);
		break;
	default:
		break;
	}
}

static void add_context(char *text, const struct trace_context *context)
{
	static const char *const states[] = { "secure", "non-secure", "root", "realm" };

	if (context->exception_level != TRACE_LEVEL_UNKNOWN)
		add_field(text, "el%u", context->exception_level);
	add_field(text, "%s %s", states[context->security],
		  context->aarch64 ? "aarch64" : "aarch32");
	if (context->has_context_id)
		add_field(text, "context-id=0x%" PRIx32, context->context_id);
	if (context->has_vmid)
		add_field(text, "vmid=0x%" PRIx32, context->vmid);
}

void trace_packet_describe(const struct trace_packet *packet, char text[TRACE_PACKET_TEXT_BYTES])
{
	for (unsigned int i = 0; i < packet->atom_count; i++)
		text[i] = packet->atoms >> i & 1 ? 'E' : 'N';
	text[packet->atom_count] = '\0';
	add_value(text, packet);
	if (packet->has_address)
		add_field(text, "address=0x%" PRIx64, packet->address);
	if (packet->has_address && packet->isa >= TRACE_T32)
		add_field(text, "%s", packet->isa == TRACE_T32 ? "t32" : "jazelle");
	if (packet->has_exception)
		add_field(text, "exception=%u", packet->exception);
	if (packet->exception_at_target)
		add_field(text, "at-branch-target");
	if (packet->has_context)
		add_context(text, &packet->context);
	if (packet->has_cycles)
		add_field(text, "cycles=%" PRIu32, packet->cycles);
	if (packet->commit)
		add_field(text, "commit=%" PRIu32, packet->commit);
	if (packet->cancel)
		add_field(text, "cancel=%" PRIu32, packet->cancel);
	if (packet->mispredict && packet->kind != TRACE_PACKET_MISPREDICT)
		add_field(text, "mispredict");
}

const char *trace_gap_text(enum trace_gap_cause cause)
{
	static const char *const texts[] = {
		[TRACE_GAP_NO_CODE] = "no code at this address",
		[TRACE_GAP_MISMATCH] = "the code does not match the trace",
		[TRACE_GAP_BAD_PACKET] = "damaged packet",
		[TRACE_GAP_OVERFLOW] = "the trace unit overflowed",
		[TRACE_GAP_TRUNCATED] = "the trace ends inside a packet",
		[TRACE_GAP_NO_SYNC] = "no sync point before these bytes",
		[TRACE_GAP_SPECULATION] = "speculation that cannot be resolved",
		[TRACE_GAP_RETURN_UNKNOWN] = "a return whose call is in an earlier gap",
		[TRACE_GAP_UNSUPPORTED_ISA] = "Jazelle code cannot be followed",
	};

	return texts[cause];
}

const char *trace_exception_name(const struct trace_config *config, uint64_t number)
{
	enum {
		NAMED = 16
	};
	static const char *const etm4[NAMED] = {
		"reset",     "debug-halt",	  "call",	"trap", "system-error",
		NULL,	     "instruction-debug", "data-debug", NULL,	NULL,
		"alignment", "instruction-fault", "data-fault", NULL,	"irq",
		"fiq",
	};
	static const char *const etm4_m[NAMED] = {
		NULL,	     "reset",	    "nmi",	     "hard-fault", "memory-fault",
		"bus-fault", "usage-fault", "secure-fault",  NULL,	   NULL,
		NULL,	     "call",	    "debug-monitor", NULL,	   "pendsv",
		"systick",
	};
	static const char *const etm3[NAMED] = {
		NULL,		"debug-halt", "secure-call", "hyp",
		"system-error", "jazelle",    NULL,	     NULL,
		"reset",	"undefined",  "call",	     "instruction-fault",
		"data-fault",	"generic",    "irq",	     "fiq",
	};
	static const char *const etm3_m[NAMED] = {
		NULL,	  "irq",     "irq",	    "irq", "irq",  "irq",	    "irq",
		"irq",	  "irq",     "usage-fault", "nmi", "call", "debug-monitor", "memory-fault",
		"pendsv", "systick",
	};
	const char *const *names = config->m_profile ? etm3_m : etm3;

	if (trace_is_etm4(config))
		names = config->m_profile ? etm4_m : etm4;
	return number < NAMED && names[number] ? names[number] : "other";
}
