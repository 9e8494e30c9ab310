import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { OutsideLink } from "../../ui/controls/button.tsx";

/** A longer text could make enough elements to stall the page, so it is left as it was written. */
const LONGEST = 100_000;

/** Markdown as elements. HTML in it stays text, and a picture is only linked to. */
export function markdown(text: string): ComponentChildren {
  const plain = <p class="prose">{text}</p>;
  if (text.length > LONGEST) return plain;
  try {
    return drawAll(Lexer.lex(text, { gfm: true, breaks: true }));
  } catch {
    return plain; // It nests deeper than the stack.
  }
}

function drawAll(tokens: Token[]): ComponentChildren {
  return tokens.map((token) => draw(token as MarkedToken));
}

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      // Not a real heading: the page's outline is not the agent's to arrange.
      return <p class="markdown-heading">{drawAll(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case "code":
      return <pre class="code-block">{token.text}</pre>;
    case "list": {
      const items = token.items.map(({ tokens }, at) => <li key={at}>{drawAll(tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return table(token);
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
    case "image":
      return link(token);
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.text;
    case "escape":
      return token.text;
    default:
      return <span class="prose">{token.raw}</span>;
  }
}

/** The words are the agent's and may mislead, so where they lead is always on show. */
function link({ href, text, tokens }: Tokens.Link | Tokens.Image): ComponentChildren {
  const address = <OutsideLink url={href}>{href}</OutsideLink>;
  if (href === `mailto:${text}`) return text;
  return !text || text === href ? address : <>{drawAll(tokens)} ({address})</>;
}

function table({ header, rows }: Tokens.Table): ComponentChildren {
  const row = (cells: Tokens.TableCell[], Cell: "th" | "td") => (
    <tr>
      {cells.map(({ tokens, align }, at) => (
        <Cell key={at} style={{ textAlign: align }}>{drawAll(tokens)}</Cell>
      ))}
    </tr>
  );
  return (
    <div class="markdown-table" tabIndex={0}>
      <table class="table">
        <thead>{row(header, "th")}</thead>
        <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
      </table>
    </div>
  );
}
