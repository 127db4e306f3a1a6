// Recording stages as CUDA graphs.
#include "device/cuda/context.h"
#include "device/cuda/primitives.h"

// CUDA 13 gave the plain names to these forms.
#if CUDART_VERSION < 13000
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#endif

// Captures the stage into `graph`, on a stream of its own so that captures can nest. A capture that was invalidated
// takes the graph with it, and leaves NULL.
static tumble_status capture(device *device, cudaGraph_t *graph, stage stage) {
    cuda_context *context = cuda_use(device);
    cudaStream_t outer = context->stream, inner;
    TRY(cuda_check(cudaStreamCreateWithFlags(&inner, cudaStreamNonBlocking), "making a stream"));
    tumble_status status = cuda_check(
        cudaStreamBeginCaptureToGraph(inner, *graph, NULL, NULL, 0, cudaStreamCaptureModeRelaxed), "recording a graph");
    if (!status) {
        context->stream = inner;
        status = stage.queue(stage.context);
        context->stream = outer;
        cudaError_t ended = cudaStreamEndCapture(inner, graph);
        status = status ? status : cuda_check(ended, "recording a graph");
    }
    cudaStreamDestroy(inner);
    return status;
}

tumble_status cuda_record(device *device, stage stage, void **recording) {
    cudaGraph_t graph;
    cudaGraphExec_t executable = NULL;
    cuda_use(device);
    TRY(cuda_check(cudaGraphCreate(&graph, 0), "making a graph"));
    tumble_status status = capture(device, &graph, stage);
    if (!status)
        status = cuda_check(cudaGraphInstantiate(&executable, graph, 0), "instantiating a graph");
    if (graph)
        cudaGraphDestroy(graph);
    *recording = status ? NULL : executable;
    return status;
}

tumble_status cuda_play(device *device, void *recording) {
    return cuda_check(cudaGraphLaunch(recording, cuda_use(device)->stream), "launching a graph");
}

void cuda_discard(device *device, void *recording) {
    cuda_use(device);
    cudaGraphExecDestroy(recording);
}

tumble_status cuda_record_when(device *device, const u32 *flag, stage stage) {
    const char *doing = "recording a conditional stage";
    cudaStream_t stream = cuda_use(device)->stream;
    enum cudaStreamCaptureStatus capturing;
    cudaGraph_t graph;
    struct cudaGraphNodeParams node_def = {.type = cudaGraphNodeTypeConditional};
    node_def.conditional.type = cudaGraphCondTypeIf;
    node_def.conditional.size = 1;
    TRY(cuda_check(cudaStreamGetCaptureInfo(stream, &capturing, NULL, &graph, NULL, NULL, NULL), doing));
    TRY(cuda_check(cudaGraphConditionalHandleCreate(&node_def.conditional.handle, graph, 0, 0), doing));
    TRY(cuda_check(cuda_set_condition(stream, node_def.conditional.handle, flag), doing));

    const cudaGraphNode_t *earlier;
    const cudaGraphEdgeData *edges;
    size_t earlier_count;
    cudaGraphNode_t node;
    TRY(cuda_check(cudaStreamGetCaptureInfo(stream, &capturing, NULL, &graph, &earlier, &edges, &earlier_count),
                   doing));
    TRY(cuda_check(cudaGraphAddNode(&node, graph, earlier, edges, earlier_count, &node_def), doing));
    TRY(cuda_check(cudaStreamUpdateCaptureDependencies(stream, &node, NULL, 1, cudaStreamSetCaptureDependencies),
                   doing));
    cudaGraph_t body = node_def.conditional.phGraph_out[0];
    return capture(device, &body, stage);
}
