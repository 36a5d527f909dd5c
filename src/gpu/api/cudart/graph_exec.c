#include "gpu/api/cudart/graph_exec.h"

#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_conditions.h"
#include "gpu/api/cudart/graph_plan.h"
#include "gpu/api/cudart/graph_update.h"
#include "gpu/api/cudart/operation.h"
#include "gpu/api/cudart/pool.h"
#include "gpu/api/cudart/resolve.h"

typedef struct CUgraphExec_st {
  Handle handle;
  CudaGraph *graph;
  GraphPlan plan;
  uint64_t source; // the serial of the graph that it was made from
  unsigned long long flags;
  Event *finished; // each launch waits for the one before, whatever their streams
} Exec;

static void let_go(Stream *stream, void *references) {
  (void)stream;
  references_free(references);
}

// Its user objects last until its work is done.
static void destroy(Exec *exec) {
  Ticket last = event_mark(exec->finished)->recorded;
  if (!ticket_is_served(last)) {
    UserReferences kept = references_copy(&exec->graph->references);
    stream_issue_step(last.line->stream, last, let_go, &kept, sizeof kept);
  }
  graph_plan_free(&exec->plan);
  graph_destroy(exec->graph);
  event_destroy(exec->finished);
  handle_destroy(&runtime.graphs.execs, &exec->handle);
}

void graph_execs_reset(void) {
  FOR_EACH_LIVE (Exec, exec, &runtime.graphs.execs) destroy(exec);
}

// Instantiating

static cudaError_t fail_cycle(const GraphNode *on_cycle) {
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .related = on_cycle->operation.call.caller,
                                .related_label = "this node depends on itself, through others"},
                   "the graph's dependencies form a cycle");
}

// Two would allocate at the same addresses, or share their conditions.
static cudaError_t check_first_instance(const CudaGraph *graph) {
  FOR_EACH_LIVE (Exec, exec, &runtime.graphs.execs)
    if (exec->source == graph->serial)
      return graph_forbid_copies(graph, "have two executable graphs at once");
  return cudaSuccess;
}

static cudaError_t instantiate(Exec **out, const CudaGraph *graph, unsigned long long flags) {
  if (!out) return fail_null("executable graph");
  TRY(graph_check(graph));
  TRY(check_flags((unsigned)flags, cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                       cudaGraphInstantiateFlagUpload |
                                       cudaGraphInstantiateFlagDeviceLaunch |
                                       cudaGraphInstantiateFlagUseNodePriority));
  TRY(check_first_instance(graph));
  TRY(conditions_check(graph));
  Exec *exec = handle_create(&runtime.graphs.execs, sizeof *exec);
  *exec = (Exec){.handle = exec->handle,
                 .graph = graph_clone(graph),
                 .source = graph->serial,
                 .flags = flags,
                 .finished = event_create_private(runtime.context)};
  const GraphNode *on_cycle = graph_plan(exec->graph, &exec->plan);
  cudaError_t error = on_cycle ? fail_cycle(on_cycle) : cudaSuccess;
  if (error)
    destroy(exec);
  else
    *out = exec;
  return error;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  API_CALL;
  return instantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  API_CALL;
  return instantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
  API_CALL;
  if (!params) return fail_null("parameters");
  cudaError_t error = instantiate(exec, graph, params->flags);
  params->errNode_out = NULL;
  params->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
  API_CALL;
  if (!flags) return fail_null("result");
  TRY(check_handle(&runtime.graphs.execs, exec, cudaErrorInvalidValue));
  *flags = exec->flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  API_CALL;
  TRY(check_handle(&runtime.graphs.execs, exec, cudaErrorInvalidValue));
  destroy(exec);
  return cudaSuccess;
}

// Launching

// The event that stands for a step. One launch ends before the next begins, so all share them.
static Event *mark_of(size_t step) {
  GraphTables *tables = &runtime.graphs;
  while (tables->marks.count <= step) VEC_PUSH(&tables->marks, NULL);
  if (!tables->marks.items[step]) tables->marks.items[step] = event_create_private(runtime.context);
  return tables->marks.items[step];
}

static cudaError_t run_plan(const GraphPlan *plan, size_t first_mark, Stream *stream);

// For work that has stepped aside, or queued. The checks and the clock do not hear of this wait.
static void let_run(Ticket ticket) {
  Context *current = runtime.context;
  backlog_wait(runtime.platform, &(Tickets){&ticket, 1, 1});
  runtime.context = current;
}

// The condition is known only once all before the node has run.
static const CudaGraph *choose_body(const NodeOperation *operation, Stream *stream) {
  let_run(line_ticket(&stream->line));
  return stream->context->fault == LAUNCH_DONE ? condition_choose(&operation->conditional) : NULL;
}

static cudaError_t run_conditional(const NodeOperation *operation, size_t first_mark,
                                   Stream *stream) {
  const CudaGraph *body = choose_body(operation, stream);
  if (!body) return cudaSuccess;
  GraphPlan plan;
  const GraphNode *on_cycle = graph_plan(body, &plan);
  cudaError_t error = on_cycle ? fail_cycle(on_cycle) : run_plan(&plan, first_mark, stream);
  while (!error && operation->conditional.type == cudaGraphCondTypeWhile &&
         choose_body(operation, stream))
    error = run_plan(&plan, first_mark, stream);
  graph_plan_free(&plan);
  return error;
}

static cudaError_t run_step(const GraphPlan *plan, size_t first_mark, size_t index,
                            Stream *stream) {
  const PlanStep *step = &plan->steps.items[index];
  VEC_FOR_EACH (earlier, &step->after)
    if (plan->steps.items[*earlier].branch != step->branch)
      event_await(mark_of(first_mark + *earlier), stream);
  cudaError_t error = cudaSuccess;
  if (step->node && !step->node->is_disabled) {
    const NodeOperation *operation = &step->node->operation;
    Call launch = runtime.platform->call;
    runtime.platform->call = operation->call;
    runtime.context = operation->context;
    error = operation->type == cudaGraphNodeTypeConditional
                ? run_conditional(operation, first_mark + plan->steps.count, stream)
                : operation_run(operation, stream);
    runtime.platform->call = launch;
  }
  if (step->is_awaited) event_record(mark_of(first_mark + index), stream);
  return error;
}

// A node that fails is left out, so that the branches still join.
static cudaError_t run_plan(const GraphPlan *plan, size_t first_mark, Stream *stream) {
  cudaError_t first_error = cudaSuccess;
  for (size_t i = 0; i < plan->steps.count; i++) {
    unsigned branch = plan->steps.items[i].branch;
    cudaError_t error =
        run_step(plan, first_mark, i, branch ? stream_branch(stream, branch - 1) : stream);
    if (!first_error) first_error = error;
  }
  return first_error;
}

static cudaError_t run(const Exec *exec, Stream *stream) {
  if (exec->plan.branch_count > 1) stream_branch(stream, exec->plan.branch_count - 2);
  runtime.platform->graph = (GraphLaunch){++runtime.graphs.launch_count, stream_advance(stream),
                                          runtime.platform->call.caller};
  NOTIFY(runtime.platform, begin_graph, &runtime.platform->graph);
  event_await(exec->finished, stream);
  if (runtime.graphs.conditions.count) conditions_reset(exec->graph);
  cudaError_t error = run_plan(&exec->plan, 0, stream);
  event_record(exec->finished, stream);
  NOTIFY(runtime.platform, end_graph, &runtime.platform->graph);
  runtime.platform->graph = (GraphLaunch){0};
  return error;
}

static cudaError_t resolve(const Exec *exec, cudaStream_t handle, Stream **stream) {
  TRY(check_handle(&runtime.graphs.execs, exec, cudaErrorInvalidValue));
  TRY(stream_resolve_for_work(handle, stream));
  return capture_forbid_in(*stream, "add the graph with cudaGraphAddChildGraphNode instead");
}

// What the last launch allocated must be gone, or is freed in `stream` if `frees`.
static cudaError_t prepare_memory(const Exec *exec, Stream *stream, bool frees) {
  VEC_FOR_EACH (node, &exec->graph->nodes) {
    const NodeOperation *operation = &(*node)->operation;
    if (operation->type != cudaGraphNodeTypeMemAlloc) continue;
    let_run(event_mark(exec->finished)->recorded);
    const Region *region =
        memory_find(runtime.platform->memory, (uintptr_t)operation->allocation.dptr);
    if (!region) continue;
    if (!frees)
      return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                    .region = region,
                                    .help = "free it in the graph or between launches, or "
                                            "instantiate with "
                                            "cudaGraphInstantiateFlagAutoFreeOnLaunch"},
                       "what the graph allocated at its last launch was never freed");
    TRY(pool_free_in(stream, operation->allocation.dptr));
  }
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve(exec, stream, &resolved));
  TRY(prepare_memory(exec, resolved, exec->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch));
  return run(exec, resolved);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  API_CALL;
  return resolve(exec, stream, &(Stream *){NULL});
}

// Updating

// Programs try an update and instantiate anew if it is declined. So another shape is no finding,
// and the rules that are less well known get a warning.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info) {
  API_CALL;
  if (!info) return fail_null("result");
  *info = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
  TRY(check_handle(&runtime.graphs.execs, exec, cudaErrorInvalidValue));
  TRY(graph_check(graph));
  const char *reason = NULL;
  *info = update_compare(exec->graph, graph, &reason);
  if (reason) {
    fail_with((FailedCall){.code = cudaErrorGraphExecUpdateFailure,
                           .help = "instantiate the graph anew",
                           .related = info->errorNode->operation.call.caller,
                           .related_label = "this node differs"},
              "%s", reason);
    NOTIFY(runtime.platform, error_asked, cudaErrorGraphExecUpdateFailure, false);
  }
  if (info->result) return fail_quietly(cudaErrorGraphExecUpdateFailure);
  update_take(exec->graph, graph);
  return cudaSuccess;
}

static cudaError_t find_node(const Exec *exec, const GraphNode *original, GraphNode **node) {
  TRY(check_handle(&runtime.graphs.execs, exec, cudaErrorInvalidValue));
  TRY(node_check(original));
  *node = graph_find_clone(exec->graph, original);
  if (*node) return cudaSuccess;
  fail(cudaErrorInvalidValue, "the node was not in the graph when that was instantiated");
  return cudaErrorInvalidValue;
}

cudaError_t graph_exec_set(cudaGraphExec_t exec, const GraphNode *original,
                           NodeOperation operation) {
  GraphNode *node = NULL;
  TRY(find_node(exec, original, &node));
  operation.attributes = node->operation.attributes;
  const char *reason = update_objection(&node->operation, &operation);
  if (reason) return fail(cudaErrorInvalidValue, "%s", reason);
  if (operation.type != cudaGraphNodeTypeGraph)
    node_set_operation(node, &operation);
  else if (update_compare(node->operation.child, operation.child, &reason).result)
    return fail(cudaErrorInvalidValue, "%s",
                reason ? reason : "the new child has other nodes or edges than the old");
  else
    update_take(node->operation.child, operation.child);
  return cudaSuccess;
}

static cudaError_t find_switchable(const Exec *exec, const GraphNode *original, GraphNode **node) {
  TRY(find_node(exec, original, node));
  if ((*node)->operation.type <= cudaGraphNodeTypeMemset) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "only a kernel, copy or fill can be disabled");
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned isEnabled) {
  API_CALL;
  TRY(find_switchable(exec, node, &node));
  node->is_disabled = !isEnabled;
  return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned *isEnabled) {
  API_CALL;
  if (!isEnabled) return fail_null("result");
  TRY(find_switchable(exec, node, &node));
  *isEnabled = !node->is_disabled;
  return cudaSuccess;
}
