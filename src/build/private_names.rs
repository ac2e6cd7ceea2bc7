//! Keeps the renderer's own GLSL names out of the way of users' materials.
//!
//! GLSL has no namespaces. So macros give each of our names a prefix while our code is read, and are
//! undefined again before the user's is.

use std::collections::BTreeSet;

pub const PREFIX: &str = "snowcity_";
/// Words of GLSL that stand where a declared name would.
const KEYWORDS: [&str; 3] = ["layout", "in", "main"];

/// The header that adds the prefix, and the one that frees the names. `shader` is preprocessed, and
/// `sources` are all paths with their texts.
pub fn write(shader: &str, sources: &[(String, String)]) -> [String; 2] {
    let is_public = |path: &str| path.starts_with("include/");
    let public_texts = sources.iter().filter(|(path, _)| is_public(path));
    let public_code: String = public_texts.flat_map(|(_, text)| text.lines()).map(without_comment).collect();
    let public_words: BTreeSet<&str> = tokens(&public_code).chain(KEYWORDS).collect();

    let code: String =
        shader.lines().filter(|line| !line.trim_start().starts_with('#')).map(without_comment).collect();
    let names: Vec<&str> =
        global_names(&code).into_iter().filter(|name| !public_words.contains(name)).collect();
    let private_texts = sources.iter().filter(|(path, _)| !is_public(path));
    let macros = private_texts.flat_map(|(_, text)| text.lines()).filter_map(defined_macro);

    let prefix = names.iter().map(|name| format!("#define {name} {PREFIX}{name}\n")).collect();
    let release = names.iter().copied().chain(macros).map(|name| format!("#undef {name}\n")).collect();
    [prefix, release]
}

fn without_comment(line: &str) -> String {
    format!("{}\n", line.split("//").next().unwrap_or_default())
}

fn defined_macro(line: &str) -> Option<&str> {
    tokens(line.strip_prefix("#define ")?).next()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
}

/// Words, and single marks of punctuation.
fn tokens(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let word_length = rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
        let (token, after) = rest.split_at(word_length.unwrap_or(rest.len()).max(first.len_utf8()));
        rest = after;
        Some(token)
    })
}

/// The functions, types, constants and variables that `code` declares outside all brackets.
fn global_names(code: &str) -> BTreeSet<&str> {
    let tokens: Vec<&str> = tokens(code).collect();
    let mut names = BTreeSet::new();
    let mut depth = 0;
    let mut is_in_initializer = false;
    for (index, pair) in tokens.windows(2).enumerate() {
        let (token, next) = (pair[0], pair[1]);
        match token {
            "{" if depth == 0 => {
                names.extend(anonymous_members(&tokens[index..]));
                depth += 1;
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "=" | ";" if depth == 0 => is_in_initializer = token == "=",
            // A type or a qualifier is followed by another word, and a declared name is not.
            _ if depth == 0 && !is_in_initializer && is_word(token) && !is_word(next) => {
                _ = names.insert(token)
            }
            _ => {}
        }
    }
    names
}

/// The members of a block without a name are global. Ours have one member, as in `{ uint words[]; };`.
/// This also takes that of a struct with one, which does no harm.
fn anonymous_members<'a>(from_brace: &[&'a str]) -> Option<&'a str> {
    let end = from_brace.iter().position(|&token| token == ";")?;
    let is_anonymous = from_brace.get(end..end + 3)? == [";", "}", ";"];
    from_brace.get(2).copied().filter(|_| is_anonymous)
}
