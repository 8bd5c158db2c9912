/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>
#include <string.h>

#include "tests/unit/random-fabric.h"
#include "tests/unit/sketch.h"

TEST(any_flipped_bit_is_noticed)
{
	struct netloc_fabric *fabric = random_fabric(1);
	size_t size = fabric->image->size;
	uint8_t *copy = memcpy(malloc(size), fabric->image, size);
	const struct nli_image *image = (const void *)copy;

	assert_int_equal(nli_image_check(image, size, NULL) + nli_image_verify(image, NULL), 0);
	for (size_t at = 0; at < size; at += at < sizeof(*image) ? 1 : 97) {
		copy[at] ^= 1U << at % 8;
		assert_true(nli_image_check(image, size, NULL) < 0 ||
			    (at >= sizeof(*image) && nli_image_verify(image, NULL) < 0));
		copy[at] ^= 1U << at % 8;
	}
	assert_int_equal(nli_image_check(image, size - 8, NULL), -EBADMSG);
	free(copy);
	nli_fabric_close(fabric);
}

TEST(loading_a_fabric_into_a_builder_gives_the_same_image)
{
	for (unsigned seed = 0; seed < 300; seed++) {
		struct netloc_fabric *fabric = random_fabric(seed), *again;
		struct sketch sketch = sketch_begin();

		nli_builder_add_fabric(sketch.builder, fabric);
		again = sketch_finish(&sketch);
		assert_int_equal(again->image->size, fabric->image->size);
		assert_memory_equal(again->image, fabric->image, fabric->image->size);
		nli_fabric_close(fabric);
		nli_fabric_close(again);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_flipped_bit_is_noticed),
		cmocka_unit_test(loading_a_fabric_into_a_builder_gives_the_same_image),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
