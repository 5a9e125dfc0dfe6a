/* Registers of CoreSight devices other than sources, by the names in Arm's manuals. Offsets are in
 * bytes, and fields are masks. */
#ifndef DRIVERS_CORESIGHT_REGISTERS_H
#define DRIVERS_CORESIGHT_REGISTERS_H

#include <stdint.h>

#define CS_BIT(position) (UINT32_C(1) << (position))
#define CS_FIELD(high, low) (UINT32_MAX >> (31 - (high)) & UINT32_MAX << (low))

static inline uint32_t cs_field_of(uint32_t word, uint32_t field)
{
	return (word & field) >> __builtin_ctz(field);
}

static inline uint32_t cs_field(uint32_t field, uint32_t value)
{
	return value << __builtin_ctz(field) & field;
}

/* Every device */
enum {
	CS_CLAIMSET = 0xfa0,
	CS_CLAIMCLR = 0xfa4,
	CS_LAR = 0xfb0,
	CS_LSR = 0xfb4,
	CS_AUTHSTATUS = 0xfb8,
	CS_DEVARCH = 0xfbc,
	CS_DEVID = 0xfc8,
	CS_PIDR0 = 0xfe0,
	CS_PIDR1 = 0xfe4,
	CS_DEVICE_BYTES = 0x1000,
};

#define CS_CLAIM_EXTERNAL CS_BIT(0)
#define CS_CLAIM_SELF_HOSTED CS_BIT(1)
#define CS_LAR_KEY 0xc5acce55U
#define CS_LSR_SLI CS_BIT(0)
#define CS_LSR_SLK CS_BIT(1)
#define CS_PIDR0_PART_0 CS_FIELD(7, 0)
#define CS_PIDR1_PART_1 CS_FIELD(3, 0)

enum {
	CS_TRACE_ID_LAST = 0x6f,
	CS_FRAME_BYTES = 16,
	CS_PAGE_BYTES = 4096,
};

/* Funnel and replicator */
enum {
	FUNNEL_CTRL = 0x000,
	FUNNEL_PRIORITY = 0x004,
	FUNNEL_INPUTS_MAX = 8,
	FUNNEL_HOLD_TIME = 7,

	REPLICATOR_IDFILTER0 = 0x000,
	REPLICATOR_OUTPUTS = 2,
	REPLICATOR_IDS_PER_BIT = 16,
	REPLICATOR_DISCARD_ALL = 0xff,
};

#define FUNNEL_CTRL_ENS CS_FIELD(7, 0)
#define FUNNEL_CTRL_HT CS_FIELD(11, 8)
#define FUNNEL_DEVID_PORTCOUNT CS_FIELD(3, 0)
#define REPLICATOR_IDFILTER(port) (REPLICATOR_IDFILTER0 + 4 * (port))

/* Trace memory controller */
enum {
	TMC_RSZ = 0x004,
	TMC_STS = 0x00c,
	TMC_RRP = 0x014,
	TMC_RWP = 0x018,
	TMC_TRG = 0x01c,
	TMC_CTL = 0x020,
	TMC_MODE = 0x028,
	TMC_CBUFLEVEL = 0x030,
	TMC_RRPHI = 0x038,
	TMC_RWPHI = 0x03c,
	TMC_AXICTL = 0x110,
	TMC_DBALO = 0x118,
	TMC_DBAHI = 0x11c,
	TMC_FFCR = 0x304,

	TMC_WORD_BYTES = 4, /* the unit of RSZ and CBUFLEVEL */
	TMC_MODE_CIRCULAR = 0,
	TMC_PART_SOC400 = 0x961,
	TMC_PART_SOC600 = 0x9e8,
};

#define TMC_STS_FULL CS_BIT(0)
#define TMC_STS_TMCREADY CS_BIT(2)
#define TMC_STS_MEMERR CS_BIT(5)
#define TMC_CTL_TRACECAPTEN CS_BIT(0)
#define TMC_AXICTL_PROTCTRL CS_FIELD(1, 0)
#define TMC_AXICTL_NONSECURE CS_BIT(1)
#define TMC_AXICTL_CACHECTRL CS_FIELD(5, 2)
#define TMC_AXICTL_SCATTERGATHERMODE CS_BIT(7)
#define TMC_AXICTL_WRBURSTLEN CS_FIELD(11, 8)
#define TMC_AXICTL_ARCACHE CS_FIELD(19, 16)
#define TMC_FFCR_ENFT CS_BIT(0)
#define TMC_FFCR_ENTI CS_BIT(1)
#define TMC_FFCR_FONFLIN CS_BIT(4)
#define TMC_FFCR_FONTRIGEVT CS_BIT(5)
#define TMC_FFCR_FLUSHMAN CS_BIT(6)
#define TMC_FFCR_TRIGONTRIGIN CS_BIT(8)
#define TMC_FFCR_STOPONFL CS_BIT(12)
#define TMC_DEVID_MEMWIDTH CS_FIELD(10, 8) /* the logarithm of the bus's width in bytes */
#define TMC_DEVID_NOSCAT CS_BIT(24)

/* An entry of a scatter-gather table has 32 bits, little-endian. */
enum {
	TMC_SG_ENTRY_BYTES = 4,
	TMC_SG_ENTRIES = CS_PAGE_BYTES / TMC_SG_ENTRY_BYTES,
	TMC_SG_LAST = 1,
	TMC_SG_NORMAL = 2,
	TMC_SG_LINK = 3,
};

#define TMC_SG_TYPE CS_FIELD(1, 0)
#define TMC_SG_PAGE CS_FIELD(31, 4)

/* Address translation unit */
enum {
	CATU_CONTROL = 0x000,
	CATU_MODE = 0x004,
	CATU_AXICTRL = 0x008,
	CATU_IRQEN = 0x00c,
	CATU_SLADDRLO = 0x020,
	CATU_SLADDRHI = 0x024,
	CATU_INADDRLO = 0x028,
	CATU_INADDRHI = 0x02c,
	CATU_STATUS = 0x100,
};

#define CATU_CONTROL_ENABLE CS_BIT(0)
#define CATU_MODE_TRANSLATE CS_BIT(0)
#define CATU_AXICTRL_NONSECURE CS_BIT(1)
#define CATU_AXICTRL_ARCACHE CS_FIELD(7, 4)
#define CATU_STATUS_ADDRERR CS_BIT(0)
#define CATU_STATUS_AXIERR CS_BIT(4)
#define CATU_STATUS_READY CS_BIT(8)

/* An entry of its tables has 64 bits, little-endian. */
enum {
	CATU_ENTRY_BYTES = 8,
	CATU_ENTRY_VALID = 1,
	CATU_TABLE_PAGES = 256,
	CATU_TABLE_SPAN_BYTES = CATU_TABLE_PAGES * CS_PAGE_BYTES,
	CATU_LINK_PREVIOUS = 510,
	CATU_LINK_NEXT = 511,
	CATU_CACHE_WRITE_BACK = 7,
};

#endif
