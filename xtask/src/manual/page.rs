//! The parts of a Markdown page that can be wrong.

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::fs;
use std::path::Path;

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    /// Those that GitHub gives to the headings.
    pub anchors: Vec<String>,
}

/// Fenced code.
pub struct Block {
    pub line: usize,
    /// What follows the opening fence: a language, and perhaps a mark.
    pub info: String,
    pub text: String,
}

impl Page {
    pub fn read(path: &Path) -> Result<Self> {
        let source = fs::read_to_string(path)?;
        let (mut page, mut text, mut info) = (Self::default(), String::new(), String::new());
        for (event, span) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) => {
                    (text, info) = (String::new(), fence.into_string());
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push(Block {
                    line: source[..span.start].matches('\n').count() + 1,
                    info: std::mem::take(&mut info),
                    text: text.clone(),
                }),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                _ => {}
            }
        }
        Ok(page)
    }
}

fn anchor(heading: &str) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    anchor
}
