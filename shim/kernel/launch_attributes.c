#include "launch_attributes.h"

static bool parse_cluster(const CUlaunchAttributeValue *value, uint8_t cluster[3])
{
    const unsigned sizes[] = {value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};

    for (int axis = 0; axis < 3; axis++) {
        if (sizes[axis] - 1 >= UINT8_MAX)
            return false;
        cluster[axis] = sizes[axis];
    }
    return true;
}

static bool parse_attribute(const CUlaunchAttribute *attribute,
                            struct launch_attributes *attributes)
{
    const CUlaunchAttributeValue *value = &attribute->value;

    switch (attribute->id) {
    case CU_LAUNCH_ATTRIBUTE_IGNORE:
        return true;
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        attributes->is_cooperative = value->cooperative != 0;
        return true;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        return parse_cluster(value, attributes->cluster);
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        attributes->scheduling_policy = value->clusterSchedulingPolicyPreference;
        return value->clusterSchedulingPolicyPreference <=
               CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
    default:
        return false;
    }
}

bool launch_attributes_parse(const CUlaunchAttribute *list, unsigned count,
                             struct launch_attributes *attributes)
{
    for (unsigned i = 0; i < count; i++)
        if (!list || !parse_attribute(&list[i], attributes))
            return false;
    return true;
}

unsigned launch_attributes_format(struct launch_attributes attributes,
                                  CUlaunchAttribute list[MAX_LAUNCH_ATTRIBUTES])
{
    const uint8_t *cluster = attributes.cluster;
    unsigned count = 0;

    if (attributes.is_cooperative)
        list[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    if (cluster[0])
        list[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                .value.clusterDim = {cluster[0], cluster[1], cluster[2]}};
    if (attributes.scheduling_policy)
        list[count++] = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
            .value.clusterSchedulingPolicyPreference = attributes.scheduling_policy};
    return count;
}
