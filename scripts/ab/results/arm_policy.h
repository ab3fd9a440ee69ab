/* The policy that is in force in an arm. */
#ifndef SLIPSTREAM_AB_ARM_POLICY_H
#define SLIPSTREAM_AB_ARM_POLICY_H

#include "journal.h"
#include "policy.h"

/* Sets the variables of `arm` in this process, and loads the policy for the program. Returns null,
 * with a message on stderr, if the policy is no longer valid. */
struct policy *load_arm_policy(const struct journal *journal, const struct arm *arm);

/* Writes every setting in force, sections included, in the syntax of a policy file. */
void write_policy(FILE *out, const struct policy *policy);

/* Writes a sentence for each setting that slows the timed runs. */
void write_costly_settings(FILE *out, const struct policy *policy);

#endif
