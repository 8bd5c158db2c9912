/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Slurm's tree for Kubernetes: node labels, a Kueue Topology and Volcano's HyperNodes. Every text
 * is quoted, since YAML would take 12e3 or "no" for something else, and none needs an escape.
 */
#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/scheduler.h"
#include "netloc/util/hash.h"

/* NVIDIA's Topograph has these. */
#define USUAL_KEY "fabric.topograph.run/tier-%u"
#define HOSTNAME_KEY "kubernetes.io/hostname"
/* Kueue has 16 levels, and the host is one. */
#define TIERS_MAX 15
#define VALUE_MAX 63

#define DNS_LABEL "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
#define DNS_NAME DNS_LABEL "(\\." DNS_LABEL ")*"
#define LABEL_VALUE "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"

enum syntax { OBJECT_NAME, VALUE, KEY, SYNTAXES };

struct writer {
	const struct nli_export *export;
	const struct nli_host_tree *tree;
	const struct nli_group *groups;
	FILE *stream;
	regex_t syntaxes[SYNTAXES];
	struct nli_label keys[TIERS_MAX]; /* from the leaves up */
	unsigned key_count;
};

static bool is_valid(const struct writer *writer, enum syntax syntax, const char *text)
{
	return !regexec(&writer->syntaxes[syntax], text, 0, NULL, 0);
}

static struct nli_label in_lower_case(const char *text)
{
	struct nli_label lower = nli_label("%s", text);

	for (char *c = lower.text; *c; c++)
		*c = (char)nli_to_lower(*c);
	return lower;
}

/* A group's own name if that will do. Any other gets a hash of it, and so stays unique. */
static struct nli_label name_of(const struct writer *writer, uint32_t group, enum syntax syntax)
{
	const char *own = writer->groups[group].name;
	struct nli_label name = syntax == VALUE ? nli_label("%s", own) : in_lower_case(own);

	if (is_valid(writer, syntax, name.text))
		return name;
	for (char *c = name.text; *c; c++)
		if (*c == '_')
			*c = '-';
	return nli_label("%.*s-%08" PRIx32, VALUE_MAX - 9, name.text,
			 (uint32_t)XXH3_64bits(own, strlen(own)));
}

/* The kubelet puts a host's name in lower case. Empty if no node can have it. */
static struct nli_label node_name(const struct writer *writer, const char *host)
{
	struct nli_label name = in_lower_case(host);

	return is_valid(writer, OBJECT_NAME, name.text) ? name : nli_label("%s", "");
}

static int add_key(struct writer *writer, const char *key, struct netloc_error *err)
{
	bool is_taken = !strcmp(key, HOSTNAME_KEY);

	if (!is_valid(writer, KEY, key) || strlen(key) >= sizeof(writer->keys->text))
		return nli_fail(err, -EINVAL, "--labels: '%s' is no key of a Kubernetes label",
				key);
	for (unsigned i = 0; i < writer->key_count; i++)
		is_taken |= !strcmp(key, writer->keys[i].text);
	if (is_taken || writer->key_count == TIERS_MAX)
		return nli_fail(err, -EINVAL,
				"--labels takes up to %d keys that differ, and not %s", TIERS_MAX,
				HOSTNAME_KEY);
	writer->keys[writer->key_count++] = nli_label("%s", key);
	return 0;
}

static int find_keys(struct writer *writer, struct netloc_error *err)
{
	struct nli_path given =
		nli_path("%s", writer->export->labels ? writer->export->labels : "");
	unsigned tiers = 0;
	int rc = 0;

	for (char *rest = given.text; writer->export->labels && rest && !rc;)
		rc = add_key(writer, nli_trim(strsep(&rest, ",")), err);
	for (uint32_t group = 0; !writer->export->labels && group < writer->tree->groups.all.count;
	     group++)
		if (writer->tree->ranges[group].count)
			tiers = NLI_MAX(tiers, writer->groups[group].level + 1);
	for (unsigned tier = 0; tier < NLI_MIN(tiers, TIERS_MAX) && !rc; tier++)
		rc = add_key(writer, nli_label(USUAL_KEY, tier).text, err);
	return rc;
}

static void begin_node(const struct writer *writer, const char *name)
{
	fprintf(writer->stream,
		"---\napiVersion: v1\nkind: Node\nmetadata:\n  name: \"%s\"\n  labels:", name);
}

/* Kueue passes over a node that lacks a level, so a top stands for the levels above it too. */
static void put_labels(const struct writer *writer)
{
	NLI_EACH(host, &writer->tree->hosts) {
		uint32_t group = host->group;

		if (!*node_name(writer, host->name).text)
			continue;
		begin_node(writer, node_name(writer, host->name).text);
		for (unsigned tier = 0; tier < writer->key_count; tier++) {
			fprintf(writer->stream, "\n    \"%s\": \"%s\"", writer->keys[tier].text,
				name_of(writer, group, VALUE).text);
			if (writer->groups[group].parent != NLI_NONE)
				group = writer->groups[group].parent;
		}
		fputc('\n', writer->stream);
	}
	/* Left out, a node would keep the labels that it got before it was forgotten. */
	NLI_EACH(host, &writer->export->unknown)
		if (*node_name(writer, *host).text) {
			begin_node(writer, node_name(writer, *host).text);
			fputs(" {}\n", writer->stream);
		}
}

static void put_topology(const struct writer *writer)
{
	fputs("---\napiVersion: kueue.x-k8s.io/v1beta2\nkind: Topology\nmetadata:\n"
	      "  name: \"infiniband\"\nspec:\n  levels:\n",
	      writer->stream);
	for (unsigned tier = writer->key_count; tier--;)
		fprintf(writer->stream, "  - nodeLabel: \"%s\"\n", writer->keys[tier].text);
	fputs("  - nodeLabel: \"" HOSTNAME_KEY "\"\n", writer->stream);
}

static void put_member(const struct writer *writer, const char *type, const char *name)
{
	if (*name)
		fprintf(writer->stream,
			"  - type: %s\n    selector:\n      exactMatch:\n        name: \"%s\"\n",
			type, name);
}

static void put_hypernodes(const struct writer *writer)
{
	const struct nli_host_tree *tree = writer->tree;

	for (uint32_t group = 0; group < tree->groups.all.count; group++) {
		struct nli_host_range hosts = tree->ranges[group];

		if (!hosts.count)
			continue;
		fprintf(writer->stream,
			"---\napiVersion: topology.volcano.sh/v1alpha1\nkind: HyperNode\nmetadata:\n"
			"  name: \"%s\"\n  labels:\n    \"app.kubernetes.io/managed-by\": \"netloc\"\n"
			"spec:\n  tier: %u\n  members:\n",
			name_of(writer, group, OBJECT_NAME).text, writer->groups[group].level + 1);
		for (uint32_t child = NLI_NONE;
		     (child = nli_host_tree_next_child(tree, group, child)) != NLI_NONE;)
			put_member(writer, "HyperNode", name_of(writer, child, OBJECT_NAME).text);
		for (uint32_t i = 0; !writer->groups[group].level && i < hosts.count; i++)
			put_member(writer, "Node",
				   node_name(writer, tree->hosts.items[hosts.first + i].name).text);
	}
}

static int put_heading(const struct writer *writer, const char *use, struct netloc_error *err)
{
	if (nli_scheduler_heading(writer->export, writer->tree, use, writer->stream) < 0)
		return nli_fail_memory(err);
	NLI_EACH(host, &writer->tree->hosts)
		if (!*node_name(writer, host->name).text)
			nli_scheduler_warn(
				writer->export, writer->stream,
				"%s is left out, since no Kubernetes node can be called so",
				host->name);
	return 0;
}

static int write_file(const struct nli_export *export, FILE *stream, const char *use,
		      void (*put)(const struct writer *), struct netloc_error *err)
{
	static const char *const patterns[SYNTAXES] = {
		[OBJECT_NAME] = "^" DNS_NAME "$",
		[VALUE] = "^" LABEL_VALUE "$",
		[KEY] = "^(" DNS_NAME "/)?" LABEL_VALUE "$",
	};
	struct writer writer = { export, export->host_tree, export->host_tree->groups.all.items,
				 .stream = stream };
	unsigned compiled = 0;
	int rc;

	while (compiled < SYNTAXES &&
	       !regcomp(&writer.syntaxes[compiled], patterns[compiled], REG_EXTENDED | REG_NOSUB))
		compiled++;
	rc = compiled < SYNTAXES ? nli_fail_memory(err) : find_keys(&writer, err);
	if (!rc)
		rc = put_heading(&writer, use, err);
	if (!rc)
		put(&writer);
	while (compiled)
		regfree(&writer.syntaxes[--compiled]);
	return rc;
}

int nli_kubernetes_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, "kubectl apply --server-side --field-manager netloc",
			  put_labels, err);
}

int nli_kueue_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, "Kueue", put_topology, err);
}

int nli_volcano_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, "Volcano", put_hypernodes, err);
}
