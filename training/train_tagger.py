"""Train the shipped POS tagger: python -m training.train_tagger DATA WORK

DATA holds the public corpora (docs/models.md). WORK keeps the teacher's labels, so a second
run trains only the compact model.
"""

import argparse
import json
import random
from pathlib import Path

import torch
import wordfreq
from stanza.models import tagger
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import VOCAB_PREFIX
from stanza.models.pos.trainer import Trainer

from . import tagger_data
from .checkpoints import resave
from .corpora import Tagged
from .tagger_teacher import Partial, Teacher

SHIPPED = Path(__file__).parents[1] / "tasks/text/data"
VECTOR_WORDS, VECTOR_SIZE = 45_000, 32
STEPS, BATCH = 9000, 64
OPTIONS = (
    "--shorthand en_tweets --lang en --share_hid --num_layers 1 --hidden_dim 64 "
    "--char_hidden_dim 64 --char_emb_dim 32 --word_emb_dim 32 --word_cutoff 12 "
    "--transformed_dim 48 --deep_biaff_hidden_dim 64 --dropout 0.15 --word_dropout 0.04 "
    f"--lr 0.006 --batch_size {BATCH} --augment_nopunct 0.25 --seed 0"
)


def teach(data: Path, work: Path, rng: random.Random) -> None:
    """Fine-tune the teacher, then write its labels for the tweets and its word vectors."""
    treebanks, ark = tagger_data.treebanks(data), tagger_data.ark_tweets(data)
    recased = [tagger_data.varied(s, rng) if rng.random() < 0.5 else s for s in treebanks]
    gold: list[Partial] = [[(word, [tag]) for word, tag in s] for s in recased]
    teacher = Teacher().eval()
    teacher.fit(gold + 2 * ark, rng)
    tweets = teacher.label(ark + tagger_data.untagged_tweets(data))
    (work / "tweets.json").write_text(json.dumps(tweets))
    words = [w for w in wordfreq.top_n_list("en", 2 * VECTOR_WORDS) if w.isalpha() and w.isascii()]
    vectors = teacher.word_vectors(words[:VECTOR_WORDS], VECTOR_SIZE)
    vectors = torch.cat([torch.zeros(len(VOCAB_PREFIX), VECTOR_SIZE), vectors])
    Pretrain(vocab=PretrainedWordVocab(words[:VECTOR_WORDS]), emb=vectors).save(
        str(SHIPPED / "vectors.pt")
    )
    resave(SHIPPED / "vectors.pt")


def write_conllu(sentences: list[Tagged], path: Path) -> None:
    blocks = (
        "".join(
            f"{i}\t{word}\t_\t{tag}\t_\t_\t{i - 1}\tdep\t_\t_\n"
            for i, (word, tag) in enumerate(sentence, 1)
        )
        for sentence in sentences
    )
    path.write_text("\n".join(blocks) + "\n", encoding="utf-8")


def train_student(train_file: Path) -> None:
    """Step Stanza's trainer with a learning rate that falls to zero, and keep the last model."""
    args = tagger.parse_args(OPTIONS.split())
    pretrain = Pretrain(str(SHIPPED / "vectors.pt"))
    vocab, _, batches = tagger.load_training_data(args | {"train_file": str(train_file)}, pretrain)
    trainer = Trainer(args=args, vocab=vocab, pretrain=pretrain, device="cpu")
    schedule = torch.optim.lr_scheduler.LinearLR(*trainer.optimizers.values(), 1, 0, STEPS)
    while schedule.last_epoch < STEPS:
        for _, batch in zip(range(STEPS - schedule.last_epoch), batches, strict=False):
            loss = trainer.update(batch)
            schedule.step()
        print(f"student step {schedule.last_epoch} of {STEPS}: loss {loss:.3f}", flush=True)
    trainer.save(str(SHIPPED / "tagger.pt"))
    resave(SHIPPED / "tagger.pt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    if not (args.work / "tweets.json").exists():
        teach(args.data, args.work, random.Random(0))
    rng = random.Random(1)
    tweets = json.loads((args.work / "tweets.json").read_text())
    sentences = tagger_data.treebanks(args.data) + tweets
    copies = [tagger_data.varied(sentence, rng) for sentence in sentences + tweets]
    write_conllu([s for s in sentences + copies if len(s) <= 60], args.work / "train.conllu")
    torch.set_num_threads(1)
    train_student(args.work / "train.conllu")


if __name__ == "__main__":
    main()
