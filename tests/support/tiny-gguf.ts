// A real model in the GGUF format, of a few thousand random weights. It writes nonsense, quickly.

const WIDTH = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };

const bytesOf = (Kind, values) => Buffer.from(Kind.from(values).buffer);
const count = (value) => bytesOf(BigUint64Array, [BigInt(value)]);
const write = {
  uint32: (value) => bytesOf(Uint32Array, [value]),
  int32: (value) => bytesOf(Int32Array, [value]),
  float32: (value) => bytesOf(Float32Array, [value]),
  string: (value) => Buffer.concat([count(Buffer.byteLength(value)), Buffer.from(value)]),
};

const entry = ([name, type, value]) => [
  write.string(name),
  Array.isArray(value)
    ? [write.uint32(TYPE.array), write.uint32(TYPE[type]), count(value.length), value.map(write[type])]
    : [write.uint32(TYPE[type]), write[type](value)],
];

const TEMPLATE =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

/** `favourite` is a character that the model writes whenever it may. */
export function tinyGguf({ contextTokens = 16_384, favourite } = {}) {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).padStart(2, '0').toUpperCase()}>`);
  const tokens = ['<unk>', '<|im_start|>', '<|im_end|>', '▁', 'é', ...bytes];
  const metadata = [
    ['general.architecture', 'string', 'llama'],
    ['llama.block_count', 'uint32', 1],
    ['llama.context_length', 'uint32', contextTokens],
    ['llama.embedding_length', 'uint32', WIDTH],
    ['llama.feed_forward_length', 'uint32', WIDTH],
    ['llama.attention.head_count', 'uint32', 1],
    ['llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5],
    ['tokenizer.ggml.model', 'string', 'llama'],
    ['tokenizer.ggml.tokens', 'string', tokens],
    ['tokenizer.ggml.scores', 'float32', tokens.map(() => 0)],
    ['tokenizer.ggml.token_type', 'int32', [2, 3, 3, 1, 1, ...bytes.map(() => 6)]],
    ['tokenizer.chat_template', 'string', TEMPLATE],
  ];

  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2 ** 30 - 1;
  const noise = () => random() * 0.02;
  const favoured = favourite && tokens.length - 256 + favourite.charCodeAt(0);
  // Stray bytes past ASCII would not be text.
  const liking = (token) => (token === favoured ? 8 : token >= tokens.length - 128 ? -8 : 0);
  const square = (name) => [`blk.0.${name}`, [WIDTH, WIDTH], noise];
  const tensors = [
    // Every token is large in its first dimension, from which the output reads each token's odds.
    ['token_embd', [WIDTH, tokens.length], (at) => (at % WIDTH ? random() : 3)],
    ['output', [WIDTH, tokens.length], (at) => (at % WIDTH ? noise() : liking(at / WIDTH))],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH], () => 1]),
    ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map(square),
  ];

  let offset = 0;
  const data = [];
  const index = tensors.map(([name, shape, weight]) => {
    const length = shape.reduce((all, side) => all * side);
    const start = offset;
    data.push(
      bytesOf(
        Float32Array,
        Array.from({ length }, (_, at) => weight(at)),
      ),
    );
    offset += length * 4;
    return [
      write.string(`${name}.weight`),
      write.uint32(shape.length),
      shape.map(count),
      write.uint32(0),
      count(start),
    ];
  });
  const start = [Buffer.from('GGUF'), write.uint32(3), count(tensors.length), count(metadata.length)];
  const head = Buffer.concat([start, metadata.map(entry), index].flat(Infinity));
  return Buffer.concat([head, Buffer.alloc(-head.length & 31), ...data]);
}
