"""Usage: get-model.py FOLDER NAME... Puts the first of the models that downloads into FOLDER, as one GGUF file."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import gguf
from gguf.utility import SafetensorsLocal
from huggingface_hub import hf_hub_download


def download_qwen(name, scratch):
    return Path(hf_hub_download(f"Qwen/{name}-GGUF", f"{name}-Q8_0.gguf", local_dir=scratch))


def convert_smollm(name, scratch):
    """llama.cpp's own converter needs PyTorch; this one knows a single family and needs only numpy."""
    for file in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]:
        hf_hub_download(f"HuggingFaceTB/{name}", file, local_dir=scratch)
    config = json.loads((scratch / "config.json").read_bytes())
    target = scratch / f"{name}.gguf"
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(name)
    add_shape(writer, config)
    add_vocabulary(writer, scratch)
    add_weights(writer, config, scratch / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer, config, file):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in SafetensorsLocal(file).tensors.items():
        weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType[tensor.dtype]).reshape(tensor.shape)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows.
            weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        # Four bits are much faster, but spoil the smaller models.
        coarse = config["hidden_size"] >= 2048 and name.endswith("_proj.weight") and "v_proj" not in name
        kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else "Q4_0" if coarse else "Q8_0"]
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)


def main(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        get = download_qwen if name.startswith("Qwen") else convert_smollm
        with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
            try:
                return shutil.move(get(name, Path(scratch)), folder / f"{name}.gguf")
            except Exception as error:
                print(f"{name} is not available: {str(error).strip().splitlines()[0]}", file=sys.stderr)
    sys.exit(1)


main(Path(sys.argv[1]), sys.argv[2:])
