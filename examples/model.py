"""A language model that plays, or answers questions. docs/language-models.md says how to use it.

It needs `pip install openai`. Set MODEL_NAME, and the client's own OPENAI_BASE_URL and OPENAI_API_KEY.

    wumpus eval model.py --games 20 --max-steps 50 --time-limit 60 --jobs 1 --record games.jsonl
    python model.py questions.jsonl answers.jsonl
"""

import json
import os
import sys
from pathlib import Path

import openai
from openai.types.chat import ChatCompletionMessageParam as Message

import wumpus

TASK = (
    "You are in a Wumpus World. Find the gold, take it, go back to where you began, and climb out. "
    "A breeze means a pit beside you, a stench a wumpus, and a glitter gold on your square. "
    "Answer with one word: forward, left, right, take, fire or climb."
)


def ask(messages: list[Message]) -> str:
    """The model's reply, which is never empty, since some servers refuse a conversation with an empty turn.

    The client tries a failed request again. If the server still fails, that says nothing about the model.
    """
    if not (name := os.environ.get("MODEL_NAME")):
        raise wumpus.Unavailable("Set MODEL_NAME to the name of the model.")
    try:
        with openai.OpenAI(api_key=os.environ.get("OPENAI_API_KEY") or "none", max_retries=3, timeout=50) as client:
            text = client.chat.completions.create(model=name, messages=messages).choices[0].message.content
    except openai.OpenAIError as error:
        raise wumpus.Unavailable(str(error)) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise wumpus.Unavailable("The server's reply is not a chat completion.") from None
    return (text or "").strip() or "(no answer)"


class Model(wumpus.Agent):
    def reset(self) -> None:
        self.messages: list[Message] = [{"role": "system", "content": f"{TASK} The rules: {self.game_rules}"}]

    def process(self, percepts: tuple[wumpus.Percept, ...]) -> str:
        self.messages.append({"role": "user", "content": f"You notice: {', '.join(percepts) or 'nothing'}."})
        answer = ask(self.messages)
        self.messages.append({"role": "assistant", "content": answer})
        print(answer)
        return answer.strip(" .*`").lower()


def rows_of(text: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def answer_questions(questions: Path, answers: Path) -> None:
    """Add each answer to its file as it comes, and skip the questions that the file has answered already."""
    earlier = answers.read_text("utf-8-sig") if answers.exists() else ""
    done, start = {row["id"] for row in rows_of(earlier)}, "" if earlier[-1:] in "\n" else "\n"
    for question in rows_of(questions.read_text("utf-8-sig")):
        if question["id"] not in done:
            answer = ask([{"role": "user", "content": question["prompt"]}])
            with answers.open("a", encoding="utf-8") as file:
                print(start + json.dumps({"id": question["id"], "answer": answer}), file=file)
            start = ""


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Usage: python model.py QUESTIONS ANSWERS")
    try:
        answer_questions(Path(sys.argv[1]), Path(sys.argv[2]))
    except (wumpus.Unavailable, OSError, ValueError) as error:
        sys.exit(f"{error}\nRun the same command again to go on.")
