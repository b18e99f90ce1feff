import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { getLlama, InsufficientMemoryError, type LlamaModel, LlamaLogLevel, resolveChatWrapper } from 'node-llama-cpp';
import { oneLine } from '../../base/text.ts';
import { toFailure } from '../../base/problem.ts';
import { ModelError } from '../types.ts';
import { memoryBytes } from './offers.ts';

const CONTEXT_SIZES = [32_768, 24_576, 16_384, 12_288];
const SMALL_CONTEXT = { max: 8192, min: 2048 };
const CONTEXT_SHARE_OF_MEMORY = 0.25;

function contextSize({ fileInsights, gpuLayers, trainContextSize }: LlamaModel) {
  const suits = (contextSize: number) => {
    const { cpuRam, gpuVram } = fileInsights.estimateContextResourceRequirements({
      contextSize,
      modelGpuLayers: gpuLayers,
    });
    return cpuRam + gpuVram <= memoryBytes() * CONTEXT_SHARE_OF_MEMORY;
  };
  const max = Math.min(CONTEXT_SIZES.find(suits) ?? SMALL_CONTEXT.max, trainContextSize);
  // The library takes less than this where less is free now.
  return { max, min: Math.min(SMALL_CONTEXT.min, max) };
}

async function startEngine(threads: number | undefined, logger: (level: LlamaLogLevel, message: string) => void) {
  try {
    return await getLlama({
      build: 'never',
      skipDownload: true,
      gpu: { type: 'auto', exclude: ['cuda'] },
      progressLogs: false,
      logLevel: LlamaLogLevel.error,
      logger,
      maxThreads: threads,
    });
  } catch (cause) {
    const message = 'Skillbook cannot run a model on this kind of computer. Connect a provider in Settings instead.';
    throw new ModelError('cannot-run', message, { cause });
  }
}

export async function load(path: string, threads: number | undefined) {
  let complaint: string | undefined;
  const llama = await startEngine(threads, (_, message) => (complaint ??= message));
  complaint = undefined;
  try {
    const model = await llama.loadModel({ modelPath: path });
    // The library would start four threads on two cores, where they spin waiting for each other.
    const cores = Math.min(llama.cpuMathCores, availableParallelism());
    const context = await model.createContext({ contextSize: contextSize(model), threads: threads ?? cores });
    const template = model.fileInfo.metadata.tokenizer.chat_template ?? '';
    const wrapper = resolveChatWrapper(model, {
      type: /^qwen3(moe)?$/.test(model.architecture) && template.includes('enable_thinking') ? 'qwen' : 'auto',
      warningLogs: false,
      // Thinking first would take minutes on most computers.
      customWrapperSettings: { qwen: { thoughts: 'discourage' }, jinjaTemplate: { reasoning: false } },
    });
    return { llama, sequence: context.getSequence(), wrapper };
  } catch (cause) {
    const said = complaint ?? toFailure(cause).message;
    const message =
      cause instanceof InsufficientMemoryError || /alloc|out of memory|too large for the available/i.test(said)
        ? 'This computer has too little free memory for the model. Close other programs, or choose a smaller model.'
        : `${basename(path)} cannot be loaded. It may be incomplete, damaged or not a model for chat. Download it again, or choose another. The cause: ${oneLine(said, 200)}`;
    throw new ModelError('cannot-run', message, { cause });
  }
}
