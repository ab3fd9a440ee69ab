/* Hooks that serve a whole class of entry points without reading their arguments. */
#include "hooks.h"

#include "current_call.h"
#include "submit/forward.h"
#include "submit/launch.h"
#include "submit/sharing.h"
#include "submit/submit.h"

#define SHARING "the program shares memory, or uses a part of CUDA that we do not follow"

CUresult on_drains(void)
{
    return drain_and_forward(get_call());
}

CUresult on_shares(void)
{
    return forward_and_disable(get_call(), SHARING);
}

CUresult on_peer_access(void)
{
    return enable_peer_access(get_call());
}

CUresult on_device_work(void)
{
    return submit_work(claim_call(), REASON_NONE);
}

CUresult on_host_work(void)
{
    return submit_work(claim_call(), REASON_HOST_WORK);
}

CUresult on_opaque_work(void)
{
    return submit_opaque_work(claim_call(), REASON_HOST_WORK);
}

CUresult on_graph_launch(void)
{
    return submit_graph_launch(claim_call());
}
