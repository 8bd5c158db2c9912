/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/util/context.h"
#include "netloc/util/text.h"

/* How long a child that has answered may take to clean up. */
#define GRACE_MS 5000

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* A daemon may run with 0 to 2 closed; our ends must not land there and be overwritten. */
static int above_stdio(int fd)
{
	int moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

static bool open_pipe(int *reading, int *writing)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	*reading = above_stdio(ends[0]);
	*writing = above_stdio(ends[1]);
	return *reading >= 0 && *writing >= 0;
}

/* Returns 0, or -1 with errno set. */
static int spawn(pid_t *pid, char *const argv[], const int stdio[3])
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, all;
	int rc = 0;

	/* The host's blocked and ignored signals would otherwise be inherited. */
	sigemptyset(&none);
	sigfillset(&all);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; fd < 3 && !rc; fd++)
		rc = posix_spawn_file_actions_adddup2(&actions, stdio[fd], fd);
	if (!rc)
		rc = posix_spawnp(pid, argv[0], &actions, &attributes, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	errno = rc;
	return rc ? -1 : 0;
}

static void close_all(struct nli_child *child)
{
	close_fd(&child->input);
	close_fd(&child->output);
	close_fd(&child->diagnostics);
}

/* Until the child has taken it, has ended, or is past its deadline; its answer will tell which. */
static void write_rest(const struct nli_child *child, const char *bytes, size_t size)
{
	uint64_t until_ms = child->started_ms + child->deadline_s * UINT64_C(1000);

	for (uint64_t now; size && (now = nli_monotonic_ms()) < until_ms;) {
		struct pollfd watches[] = { { .fd = child->input, .events = POLLOUT },
					    { .fd = child->output, .events = POLLIN } };
		ssize_t written = 0;

		if (poll(watches, 2, (int)NLI_MIN(until_ms - now, INT_MAX)) > 0 &&
		    watches[1].revents)
			return;
		if (watches[0].revents)
			written = write(child->input, bytes, NLI_MIN(size, PIPE_BUF));
		bytes += NLI_MAX(written, 0);
		size -= (size_t)NLI_MAX(written, 0);
	}
}

int nli_child_start(struct nli_child *child, char *const argv[], const void *request, size_t size,
		    struct netloc_error *err)
{
	size_t first = NLI_MIN(size, PIPE_BUF);
	int input = -1, output = -1, rc = 0;

	child->started_ms = nli_monotonic_ms();
	child->input = child->output = -1;
	child->diagnostics = above_stdio(memfd_create("netloc", MFD_CLOEXEC));
	/* Write while we still hold the reading end: no SIGPIPE can reach the host. */
	if (child->diagnostics < 0 || !open_pipe(&input, &child->input) ||
	    !open_pipe(&child->output, &output) ||
	    (size && write(child->input, request, first) != (ssize_t)first) ||
	    spawn(&child->pid, argv, (int[]){ input, output, child->diagnostics }) < 0) {
		rc = nli_fail_errno(err, "run", argv[0]);
		close_all(child);
	}
	close_fd(&output);
	if (!rc && size > first)
		write_rest(child, (const char *)request + first, size - first);
	close_fd(&input);
	return rc;
}

/* Like read(), but it fails with ETIMEDOUT at `until_ms`. */
static ssize_t read_until(int fd, void *buffer, size_t size, uint64_t until_ms)
{
	for (uint64_t now; (now = nli_monotonic_ms()) < until_ms;) {
		struct pollfd watch = { .fd = fd, .events = POLLIN };
		int ready = poll(&watch, 1, (int)NLI_MIN(until_ms - now, INT_MAX));
		ssize_t got = ready > 0 ? read(fd, buffer, size) : -1;

		if (got >= 0 || (ready && errno != EINTR))
			return got;
	}
	errno = ETIMEDOUT;
	return -1;
}

char *nli_child_stderr(const struct nli_child *child, char *text, size_t size)
{
	struct stat status;
	ssize_t got = 0;

	if (!fstat(child->diagnostics, &status))
		got = pread(child->diagnostics, text, size - 1,
			    NLI_MAX(status.st_size - (off_t)size + 1, 0));
	text[NLI_MAX(got, 0)] = '\0';
	return nli_trim(text);
}

static int explain_silence(const struct nli_child *child, struct netloc_error *err)
{
	char buffer[512];
	const char *tail = nli_child_stderr(child, buffer, sizeof(buffer));
	const char *last_line = strrchr(tail, '\n') ? strrchr(tail, '\n') + 1 : tail;

	if (nli_monotonic_ms() - child->started_ms >= child->deadline_s * UINT64_C(1000))
		return nli_fail(err, -ETIMEDOUT,
				"%s did not finish within %u s; NETLOC_DEADLINE allows more",
				child->title, child->deadline_s);
	return nli_fail(err, -EPIPE, "%s crashed or was killed%s%s", child->title,
			*last_line ? ": " : "", last_line);
}

int nli_child_read(struct nli_child *child, void *buffer, size_t size, struct netloc_error *err)
{
	uint64_t until_ms = child->started_ms + child->deadline_s * UINT64_C(1000);

	for (size_t done = 0; done < size;) {
		ssize_t got =
			read_until(child->output, (char *)buffer + done, size - done, until_ms);

		if (got <= 0)
			return explain_silence(child, err);
		done += (size_t)got;
	}
	return 0;
}

static void log_diagnostics(const struct nli_child *child)
{
	char buffer[8192], *rest = nli_child_stderr(child, buffer, sizeof(buffer));

	for (const char *line; (line = strtok_r(rest, "\n", &rest));)
		nli_log(child->ctx, NLI_LOG_DEBUG, "%s said: %s", child->title, line);
}

void nli_child_finish(struct nli_child *child, bool answered)
{
	uint64_t until_ms = nli_monotonic_ms() + GRACE_MS;
	char rest[256];

	while (answered && read_until(child->output, rest, sizeof(rest), until_ms) > 0)
		continue;
	close_fd(&child->input);
	/* Signal only a process that is still our child: once reaped, its id may be another's. */
	if (waitpid(child->pid, NULL, WNOHANG) == 0) {
		kill(child->pid, SIGKILL);
		while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
			continue;
	}
	log_diagnostics(child);
	close_all(child);
}

#define PAYLOAD_MAX (UINT64_C(1) << 31)

static int read_frame(struct nli_child *child, struct nli_frame *frame, char **payloadp,
		      struct netloc_error *err)
{
	int rc = nli_child_read(child, frame, sizeof(*frame), err);

	if (rc < 0)
		return rc;
	if (frame->type < NLI_FRAME_DONE || frame->type >= NLI_FRAMES_END ||
	    frame->size > PAYLOAD_MAX)
		return nli_fail(err, -EPROTO, "the answer of %s is garbled", child->title);
	*payloadp = calloc(1, frame->size + 1);
	if (!*payloadp)
		return nli_fail_memory(err);
	return nli_child_read(child, *payloadp, frame->size, err);
}

int nli_frames_collect(struct nli_child *child, char *const argv[], const void *request,
		       size_t size, nli_frame_fn *receive, void *arg, struct netloc_error *err)
{
	int rc = nli_child_start(child, argv, request, size, err);
	bool answered = false;

	if (rc < 0)
		return rc;
	while (!rc && !answered) {
		struct nli_frame frame;
		char *payload = NULL;

		rc = read_frame(child, &frame, &payload, err);
		answered = !rc && (frame.type == NLI_FRAME_DONE || frame.type == NLI_FRAME_FAILED);
		if (answered && frame.type == NLI_FRAME_FAILED)
			rc = nli_fail(err, -EIO, "%s", payload);
		else if (!rc && !answered)
			rc = receive(&frame, &payload, arg, err);
		free(payload);
	}
	nli_child_finish(child, answered);
	return rc;
}
