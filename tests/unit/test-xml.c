/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "netloc/formats/xml/xml.h"
#include "netloc/store/fabric-files.h"
#include "tests/unit/random-fabric.h"
#include "tests/unit/sketch.h"

struct text {
	char *bytes;
	size_t size;
};

static struct text write_xml(const struct netloc_fabric *fabric)
{
	struct text text = { 0 };
	FILE *stream = open_memstream(&text.bytes, &text.size);

	assert_int_equal(nli_xml_write(fabric, NULL, stream, NULL), 0);
	fclose(stream);
	return text;
}

static int read_xml(struct text text, struct netloc_fabric **fabricp, struct netloc_error *err)
{
	int fd = memfd_create("xml", 0), rc;

	assert_int_equal(write(fd, text.bytes, text.size), text.size);
	rc = nli_fabric_files_read(nli_path("/proc/self/fd/%d", fd).text, fabricp, err);
	close(fd);
	return rc;
}

TEST(writing_reading_and_writing_gives_the_same_bytes)
{
	for (unsigned seed = 0; seed < 500; seed++) {
		struct netloc_fabric *fabric = random_fabric(seed), *again = NULL;
		struct text first = write_xml(fabric), second;
		struct netloc_error err;

		if (read_xml(first, &again, &err) < 0)
			fail_msg("seed %u: %s", seed, err.text);
		second = write_xml(again);
		assert_string_equal(second.bytes, first.bytes);
		assert_int_equal(again->image->size, fabric->image->size);
		assert_memory_equal(again->image, fabric->image, fabric->image->size);
		free(first.bytes);
		free(second.bytes);
		nli_fabric_close(fabric);
		nli_fabric_close(again);
	}
}

TEST(a_file_cut_anywhere_ends_early)
{
	struct netloc_fabric *fabric = random_fabric(3), *again;
	struct text text = write_xml(fabric);
	struct netloc_error err;

	for (size_t size = text.size - 2; size < text.size; size -= size < 300 ? 1 : 53) {
		assert_int_equal(read_xml((struct text){ text.bytes, size }, &again, &err),
				 -EBADMSG);
		assert_contains(err.text, "ends early");
	}
	free(text.bytes);
	nli_fabric_close(fabric);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(writing_reading_and_writing_gives_the_same_bytes),
		cmocka_unit_test(a_file_cut_anywhere_ends_early),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
