/* SPDX-License-Identifier: BSD-3-Clause */
/* subnet-manager. A fabric needs one master, and any others on standby. */
#include "netloc/checks/finding.h"
#include "netloc/model/attributes.h"

static uint32_t count_in_state(const struct netloc_fabric *fabric, enum nli_sm_state state)
{
	uint32_t count = 0;

	NLI_EACH_RECORD(fabric, NLI_SECTION_SPARSE_VALUES, struct nli_sparse_value, value)
		count += value->attribute == NLI_ATTR_SM_STATE && value->value == state;
	return count;
}

static struct nli_finding *add_finding(struct nli_check *check, uint32_t port, const char *subject)
{
	struct nli_finding *finding = nli_finding_add(check, NLI_SUBNET_MANAGER, port, subject);

	finding->routes = NLI_ROUTES_UNKNOWN;
	return finding;
}

static void report_masters(struct nli_check *check, uint32_t count)
{
	const struct netloc_fabric *fabric = check->fabric;
	struct nli_finding *finding =
		add_finding(check, NLI_NONE, nli_path("%u-masters", count).text);

	finding->severity = NLI_SEVERITY_ERROR;
	nli_finding_append(finding, "%u subnet managers are master at once:", count);
	NLI_EACH_RECORD(fabric, NLI_SECTION_SPARSE_VALUES, struct nli_sparse_value, value) {
		if (value->attribute != NLI_ATTR_SM_STATE || value->value != NLI_SM_MASTER)
			continue;
		nli_finding_append(finding, "%s %s", finding->ends.count ? "," : "",
				   nli_port_label(fabric, value->index).text);
		nli_finding_add_ends(finding, value->index, NLI_NONE);
		nli_hostset_add_port(&finding->hosts, value->index);
	}
}

static void report_silent(struct nli_check *check, uint32_t port)
{
	struct nli_label name = nli_port_label(check->fabric, port);
	struct nli_finding *finding =
		add_finding(check, port, nli_path("%s no-answer", name.text).text);

	nli_finding_append(finding,
			   "the subnet manager on %s does not answer: it hangs, or wants an M_Key",
			   name.text);
	nli_hostset_add_port(&finding->hosts, port);
}

void nli_check_managers(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t masters = count_in_state(fabric, NLI_SM_MASTER);
	struct nli_finding *finding;

	if (masters > 1)
		report_masters(check, masters);
	NLI_EACH_RECORD(fabric, NLI_SECTION_SPARSE_VALUES, struct nli_sparse_value, value)
		if (value->attribute == NLI_ATTR_SM_STATE && value->value == NLI_SM_NO_ANSWER)
			report_silent(check, value->index);
	/* One that does not answer may be the master. */
	if (masters || count_in_state(fabric, NLI_SM_NO_ANSWER))
		return;
	if (nli_attribute_value(fabric, NLI_ATTRIBUTE(MANAGERS), 0)) {
		finding = add_finding(check, NLI_NONE, "no-master");
		nli_finding_append(finding,
				   "no subnet manager is master; see 'netloc list managers'");
		return;
	}
	finding = add_finding(check, NLI_NONE, "none");
	finding->severity = NLI_SEVERITY_INFO;
	nli_finding_append(finding, "no subnet manager was found, as is normal in a lab; "
				    "without one, no port comes up and no route is mended");
}
