/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Preload this in a single-threaded client of ibsim, to make the simulator more like a wire:
 *
 * - SHIM_RTT_US=N: no answer comes sooner than N us after its own request.
 * - SHIM_RETRY=1: a lost MAD is sent again as often as the client asked, as the kernel does.
 * - SHIM_WAIT=1: a lost MAD is reported only after its time-out, while others go on.
 * - SHIM_LATE=A: answers about attribute A come after the time-out, so that only a retry with the
 *   same transaction id gets one.
 * - SHIM_BUSY=N: every Nth answer says that the node is busy.
 * - SHIM_REDIRECT=Q: performance agents redirect queries on QP 1 to QP Q.
 * - SHIM_M_KEY=K: sending the local adapter an SMP with another key fails.
 * - SHIM_LOCAL_REFUSAL=A: so does sending it one about attribute A.
 * - SHIM_VENDOR='GLOB=WHAT;...': what a node does with Mellanox's GeneralInfo and ARInfo, by the
 *   first GLOB that fits its description. WHAT is "refuse"; "silent", which takes the whole
 * time-out; or "FIRMWARE,PSID,ADAPTIVE", as in "20.39.1002,MT_0000000223,1".
 * - SHIM_PLANES=1: all ports of an adapter have the GUID of its first, as planes do.
 * - SHIM_AT=N SHIM_CMD=C: run the shell command C before the Nth MAD.
 * - SHIM_LOG=FILE: add a line per MAD: class, method, attribute, modifier, M_Key, how many are in
 *   flight, time in us, the directed route, and the P_Key index.
 */
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <fnmatch.h>
#include <infiniband/umad.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#define FLIGHTS_MAX 256
#define MAD_SIZE 256
#define HEADER_SIZE 24
#define DIRECTED_CLASS 0x81
#define STATUS_BUSY 1
#define STATUS_REDIRECT 2
#define STATUS_UNSUPPORTED 0x0c
#define NODE_DESCRIPTION 0x10
#define NODE_INFO 0x11
#define GENERAL_INFO 0xff17
#define AR_INFO 0xff20
#define NS_PER_S 1000000000L

/* Offsets in a MAD. */
enum {
	CLASS = 1,
	METHOD = 3,
	STATUS = 4,
	HOP_COUNT = 7,
	LOW_ID = 12,
	ATTRIBUTE = 16,
	MODIFIER = 20,
	M_KEY = 24,
	DATA = 64,
	NODE_TYPE = DATA + 2,
	NODE_GUID = DATA + 12,
	PORT_GUID = DATA + 20,
	REDIRECT_LID = DATA + 28,
	REDIRECT_QP = DATA + 32,
	PATH = 128
};

static struct flight {
	bool is_used;
	bool is_lost; /* and to be reported when it is due */
	int agent, timeout_ms, retries_left;
	struct timespec due;
	uint64_t packet[48];
} flights[FLIGHTS_MAX];

static int (*next_send)(int, int, void *, int, int, int);
static int (*next_recv)(int, void *, int *, int);
static long rtt_us, retries_wanted, late_attribute, busy_period, redirect_qp, m_key, command_at,
	has_planes, local_refusal, waits, sent, answered, flying;
static const char *vendor_rules;
static FILE *log_file;

static long setting(const char *name)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 0) : 0;
}

static void start(void)
{
	const char *log_path = getenv("SHIM_LOG");

	next_send = dlsym(RTLD_NEXT, "umad_send");
	next_recv = dlsym(RTLD_NEXT, "umad_recv");
	rtt_us = setting("SHIM_RTT_US");
	retries_wanted = setting("SHIM_RETRY");
	waits = setting("SHIM_WAIT");
	late_attribute = setting("SHIM_LATE");
	busy_period = setting("SHIM_BUSY");
	redirect_qp = setting("SHIM_REDIRECT");
	m_key = setting("SHIM_M_KEY");
	local_refusal = setting("SHIM_LOCAL_REFUSAL");
	has_planes = setting("SHIM_PLANES");
	vendor_rules = getenv("SHIM_VENDOR");
	command_at = setting("SHIM_AT");
	log_file = log_path ? fopen(log_path, "ae") : NULL;
	/* By default a sleep may be 50 us late. */
	prctl(PR_SET_TIMERSLACK, 1000);
}

static uint64_t field(void *packet, int offset, int bytes)
{
	const uint8_t *mad = umad_get_mad(packet);
	uint64_t value = 0;

	while (bytes--)
		value = value << 8 | mad[offset++];
	return value;
}

static void set_field(void *packet, int offset, int bytes, uint64_t value)
{
	for (uint8_t *mad = umad_get_mad(packet); bytes--; value >>= 8)
		mad[offset + bytes] = (uint8_t)value;
}

static void log_mad(void *packet, const struct timespec *now)
{
	fprintf(log_file,
		"%#" PRIx64 " %" PRIu64 " %#" PRIx64 " %" PRIu64 " %#" PRIx64 " %ld %ld 0",
		field(packet, CLASS, 1), field(packet, METHOD, 1), field(packet, ATTRIBUTE, 2),
		field(packet, MODIFIER, 4), field(packet, M_KEY, 8), flying,
		now->tv_sec * 1000000 + now->tv_nsec / 1000);
	for (int hop = 1; hop <= (int)(field(packet, HOP_COUNT, 1) & 63); hop++)
		fprintf(log_file, ",%" PRIu64, field(packet, PATH + hop, 1));
	fprintf(log_file, " %d\n", umad_get_pkey(packet));
	fflush(log_file);
}

static void delay(struct flight *flight, long us)
{
	flight->due.tv_nsec += us * 1000;
	flight->due.tv_sec += flight->due.tv_nsec / NS_PER_S;
	flight->due.tv_nsec %= NS_PER_S;
}

static void wait_for(const struct flight *flight)
{
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &flight->due, NULL) == EINTR)
		continue;
}

static bool is_vendors(void *packet)
{
	uint64_t attribute = field(packet, ATTRIBUTE, 2);

	return vendor_rules && (attribute == GENERAL_INFO || attribute == AR_INFO);
}

static void take_off(struct flight *flight)
{
	clock_gettime(CLOCK_MONOTONIC, &flight->due);
	if (log_file)
		log_mad(flight->packet, &flight->due);
	delay(flight, rtt_us);
}

static void run_command(const char *command)
{
	unsetenv("LD_PRELOAD");
	/* NOLINTNEXTLINE(cert-env33-c): running the tester's command is the point. */
	if (command && system(command))
		fputs("shim: SHIM_CMD failed\n", stderr);
}

static bool lacks_local_key(void *packet)
{
	return m_key && field(packet, CLASS, 1) == DIRECTED_CLASS && !field(packet, HOP_COUNT, 1) &&
	       field(packet, M_KEY, 8) != (uint64_t)m_key;
}

static bool is_refused_locally(void *packet)
{
	return local_refusal && field(packet, CLASS, 1) == DIRECTED_CLASS &&
	       !field(packet, HOP_COUNT, 1) &&
	       field(packet, ATTRIBUTE, 2) == (uint64_t)local_refusal;
}

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	struct flight *flight = flights;

	if (!next_send)
		start();
	if (++sent == command_at)
		run_command(getenv("SHIM_CMD"));
	while (flight < flights + FLIGHTS_MAX && flight->is_used)
		flight++;
	if (flight == flights + FLIGHTS_MAX || length != MAD_SIZE || lacks_local_key(umad) ||
	    is_refused_locally(umad)) {
		errno = EINVAL;
		return -EIO;
	}
	*flight = (struct flight){ .is_used = true,
				   .agent = agentid,
				   .timeout_ms = timeout_ms,
				   .retries_left = retries_wanted ? retries : 0 };
	memcpy(flight->packet, umad, umad_size() + MAD_SIZE);
	flying++;
	take_off(flight);
	if (redirect_qp && umad_get_mad_addr(umad)->qpn == htobe32((uint32_t)redirect_qp))
		umad_get_mad_addr(umad)->qpn = htobe32(1);
	/* The simulator loses these, so ask it which node is there. */
	if (is_vendors(umad))
		set_field(umad, ATTRIBUTE, 2, NODE_DESCRIPTION);
	return next_send(portid, agentid, umad, length, timeout_ms, retries);
}

static struct flight *find_flight(void *answer)
{
	for (struct flight *flight = flights; flight < flights + FLIGHTS_MAX; flight++)
		if (flight->is_used && field(flight->packet, LOW_ID, 4) == field(answer, LOW_ID, 4))
			return flight;
	return NULL;
}

static bool is_first_try(uint64_t id)
{
	static uint64_t ids[FLIGHTS_MAX];
	static size_t count;

	for (size_t i = 0; i < FLIGHTS_MAX; i++)
		if (ids[i] == id)
			return false;
	ids[count++ % FLIGHTS_MAX] = id;
	return true;
}

/* The kernel hands back the header of the request, and no more of it. */
static void time_out(const struct flight *flight, ib_user_mad_t *answer, int *length)
{
	memset(umad_get_mad(answer), 0xa5, MAD_SIZE);
	memcpy(answer, flight->packet, umad_size() + HEADER_SIZE);
	answer->status = ETIMEDOUT;
	*length = HEADER_SIZE;
}

static void decline(void *answer, unsigned status)
{
	set_field(answer, STATUS + 1, 1, status);
	memset((uint8_t *)umad_get_mad(answer) + DATA, 0, PATH - DATA);
}

static void redirect(void *answer, const ib_mad_addr_t *asked)
{
	decline(answer, STATUS_REDIRECT);
	set_field(answer, REDIRECT_LID, 2, be16toh(asked->lid));
	set_field(answer, REDIRECT_QP, 4, (uint64_t)redirect_qp);
}

/* The WHAT of the rule for the node that has sent this description. It lies in `rules`. */
static char *find_rule(void *answer, char *rules)
{
	char description[PATH - DATA + 1] = "";

	memcpy(description, (char *)umad_get_mad(answer) + DATA, PATH - DATA);
	while (rules) {
		char *what = strsep(&rules, ";");

		if (!fnmatch(strsep(&what, "="), description, 0))
			return what;
	}
	return NULL;
}

static void fill_vendors(void *answer, char *what)
{
	char *version = strsep(&what, ",");
	const char *psid = strsep(&what, ",");

	decline(answer, 0);
	if (field(answer, ATTRIBUTE, 2) == AR_INFO) {
		set_field(answer, DATA + 3, 1, what && *what == '1');
		return;
	}
	if (field(answer, MODIFIER, 4) != 1) {
		decline(answer, STATUS_UNSUPPORTED);
		return;
	}
	for (int i = 0; i < 3 && version; i++) {
		uint64_t number = strtoul(strsep(&version, "."), NULL, 10);

		set_field(answer, DATA + 1 + i, 1, number);
		set_field(answer, DATA + 36 + 4 * i, 4, number);
	}
	if (psid)
		memcpy((char *)umad_get_mad(answer) + DATA + 16, psid, strnlen(psid, 16));
}

static void answer_for_vendor(struct flight *flight, void *answer, int *length)
{
	char rules[1024], *what;

	snprintf(rules, sizeof(rules), "%s", vendor_rules);
	what = umad_status(answer) ? NULL : find_rule(answer, rules);
	set_field(answer, ATTRIBUTE, 2, field(flight->packet, ATTRIBUTE, 2));
	if (!what || !strcmp(what, "silent")) {
		delay(flight, flight->timeout_ms * 1000L);
		wait_for(flight);
		time_out(flight, answer, length);
	} else if (!strcmp(what, "refuse")) {
		decline(answer, STATUS_UNSUPPORTED);
	} else {
		fill_vendors(answer, what);
	}
}

static void distort(struct flight *flight, void *answer, int *length)
{
	const ib_mad_addr_t *asked = umad_get_mad_addr(flight->packet);

	if (has_planes && field(answer, ATTRIBUTE, 2) == NODE_INFO &&
	    field(answer, NODE_TYPE, 1) == 1)
		set_field(answer, PORT_GUID, 8, field(answer, NODE_GUID, 8) + 1);
	if (is_vendors(flight->packet))
		answer_for_vendor(flight, answer, length);
	else if ((long)field(answer, ATTRIBUTE, 2) == late_attribute &&
		 is_first_try(field(answer, LOW_ID, 4)))
		time_out(flight, answer, length);
	else if (redirect_qp && asked->qpn == htobe32(1))
		redirect(answer, asked);
	else if (busy_period && ++answered % busy_period == 0)
		decline(answer, STATUS_BUSY);
}

/* The lost MAD that is due first within `ms`, which becomes its time; or NULL. Negative is no
 * limit. */
static struct flight *next_lost(int *ms)
{
	struct flight *first = NULL;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	for (struct flight *flight = flights; waits && flight < flights + FLIGHTS_MAX; flight++) {
		long left = (flight->due.tv_sec - now.tv_sec) * 1000 +
			    (flight->due.tv_nsec - now.tv_nsec) / 1000000;

		if (flight->is_used && flight->is_lost && (left < *ms || (!first && *ms < 0))) {
			first = flight;
			*ms = (int)left;
		}
	}
	return first;
}

/* The next answer or time-out, and its flight if it has one. */
static int receive(int portid, void *umad, int *length, int timeout_ms, struct flight **flightp)
{
	for (int room = *length;; *length = room) {
		int ms = timeout_ms, rc = -ETIMEDOUT;
		struct flight *lost = next_lost(&ms);

		if (!lost || ms > 0)
			rc = next_recv(portid, umad, length, ms);
		if (lost && rc == -ETIMEDOUT) {
			lost->is_lost = false;
			time_out(lost, umad, length);
			*flightp = lost;
			return lost->agent;
		}
		*flightp = rc < 0 ? NULL : find_flight(umad);
		if (!*flightp)
			return rc;
		if (!waits || umad_status(umad) != ETIMEDOUT) {
			if (rtt_us)
				wait_for(*flightp);
			distort(*flightp, umad, length);
			return rc;
		}
		(*flightp)->is_lost = true;
		delay(*flightp, (*flightp)->timeout_ms * 1000L);
	}
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	for (int room = *length;; *length = room) {
		struct flight *flight;
		int rc = receive(portid, umad, length, timeout_ms, &flight);

		if (!flight)
			return rc;
		if (umad_status(umad) == ETIMEDOUT && flight->retries_left-- > 0) {
			take_off(flight);
			if (next_send(portid, flight->agent, flight->packet, MAD_SIZE, 1000, 0) >=
			    0)
				continue;
		}
		flight->is_used = false;
		flying--;
		return rc;
	}
}
