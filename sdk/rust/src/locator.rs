use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::operation::encode_timeout;
use crate::options::encode_variant_name;
use crate::{ErrorKind, Op, Result, Session, TuiTestError, wire};

/// Limits a search to a pane or a line. A string converts to the pane with that title.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Part of the pane's title, a `/regex/` or its index.
    pub pane: Option<String>,
    pub focused: bool,
    /// Include the pane's border, with its title and footer.
    pub border: bool,
    /// Counts from 0; -1 is the last line with text.
    pub line: Option<i64>,
    pub selected: bool,
}

impl<T: Into<String>> From<T> for Scope {
    fn from(pane: T) -> Self {
        Self { pane: Some(pane.into()), ..Default::default() }
    }
}

impl From<Scope> for wire::Locator {
    fn from(scope: Scope) -> Self {
        Self {
            pane: scope.pane,
            focused: scope.focused.then_some(true),
            border: scope.border.then_some(true),
            line: scope.line,
            selected: scope.selected.then_some(true),
            ..Default::default()
        }
    }
}

/// Text to look for. A string converts to one.
#[derive(Clone, Debug, Default)]
pub struct TextSelector {
    pub text: String,
    pub regex: bool,
    /// A match may not start or end inside a word.
    pub word: bool,
    /// Search the history too.
    pub full: bool,
    /// Read any run of white space as one space.
    pub normalize_whitespace: bool,
    pub region: Option<wire::Region>,
    pub scope: Scope,
}

impl TextSelector {
    pub fn regex(pattern: impl Into<String>) -> Self {
        Self { regex: true, ..pattern.into().into() }
    }
}

impl<T: Into<String>> From<T> for TextSelector {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Default::default() }
    }
}

impl From<TextSelector> for wire::Locator {
    fn from(selector: TextSelector) -> Self {
        Self {
            text: Some(selector.text),
            regex: selector.regex.then_some(true),
            full: selector.full.then_some(true),
            whitespace: selector.normalize_whitespace.then(|| "normalize".into()),
            word: selector.word.then_some(true),
            region: selector.region,
            ..selector.scope.into()
        }
    }
}

/// Where a chained locator searches, from each match of its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocatorDirection {
    Within,
    After,
    Before,
}

/// A query for cells on the screen, resolved again at each use. Its builders return new locators.
#[derive(Clone, Debug)]
#[must_use = "a locator does nothing until it is used"]
pub struct Locator {
    session: Session,
    stage: wire::Locator,
    mixes_sessions: bool,
}

impl Locator {
    pub(crate) fn new(session: &Session, stage: wire::Locator) -> Self {
        Self { session: session.clone(), stage, mixes_sessions: false }
    }

    fn with_stage(&self, stage: wire::Locator) -> Self {
        Self { session: self.session.clone(), stage, mixes_sessions: self.mixes_sessions }
    }

    fn boxed_stage(&self) -> Option<Box<wire::Locator>> {
        Some(Box::new(self.stage.clone()))
    }

    fn chain(&self, next: Locator, direction: LocatorDirection) -> Self {
        self.with_stage(wire::Locator {
            parent: self.boxed_stage(),
            direction: Some(encode_variant_name(direction)),
            ..next.stage
        })
    }

    pub fn get_by_text(&self, selector: impl Into<TextSelector>) -> Self {
        self.get_by_text_relative(selector, LocatorDirection::Within)
    }

    pub fn get_by_text_relative(&self, selector: impl Into<TextSelector>, direction: LocatorDirection) -> Self {
        self.chain(self.session.get_by_text(selector), direction)
    }

    /// Keeps a match only if all of it has the style. In a pane or line, finds runs of the style.
    pub fn get_by_style(&self, style: wire::TextStyle) -> Self {
        self.get_by_style_relative(style, LocatorDirection::Within)
    }

    pub fn get_by_style_relative(&self, style: wire::TextStyle, direction: LocatorDirection) -> Self {
        self.chain(self.session.get_by_style(style), direction)
    }

    /// Keeps the matches that wholly link to a URI.
    pub fn get_by_link(&self, uri: impl Into<String>) -> Self {
        self.get_by_link_relative(uri, LocatorDirection::Within)
    }

    pub fn get_by_link_relative(&self, uri: impl Into<String>, direction: LocatorDirection) -> Self {
        self.chain(self.session.get_by_link(uri), direction)
    }

    /// [`Session::get_by_role`] among each node's descendants.
    pub fn get_by_role(&self, role: impl Into<String>, name: impl Into<String>) -> Self {
        self.chain(self.session.get_by_role(role, name), LocatorDirection::Within)
    }

    /// [`Session::get_by_node`] among each node's descendants.
    pub fn get_by_node(&self, query: wire::NodeQuery) -> Self {
        self.chain(self.session.get_by_node(query), LocatorDirection::Within)
    }

    fn combine(&self, operands: &[Option<&Self>], stage: wire::Locator) -> Self {
        let has_other_session =
            operands.iter().flatten().any(|other| other.mixes_sessions || !other.session.is_same(&self.session));
        Self { mixes_sessions: self.mixes_sessions || has_other_session, ..self.with_stage(stage) }
    }

    /// Finds the cells that both locators match.
    pub fn and(&self, other: &Self) -> Self {
        let and = Some(vec![self.stage.clone(), other.stage.clone()]);
        self.combine(&[Some(other)], wire::Locator { and, ..Default::default() })
    }

    /// Finds the cells that either locator matches.
    pub fn or(&self, other: &Self) -> Self {
        let or = Some(vec![self.stage.clone(), other.stage.clone()]);
        self.combine(&[Some(other)], wire::Locator { or, ..Default::default() })
    }

    /// Keeps the matches that contain a match of `has`, and none of `has_not`.
    pub fn filter(&self, has: Option<&Self>, has_not: Option<&Self>) -> Self {
        let stage = wire::Locator {
            parent: self.boxed_stage(),
            has: has.and_then(Self::boxed_stage),
            has_not: has_not.and_then(Self::boxed_stage),
            ..Default::default()
        };
        self.combine(&[has, has_not], stage)
    }

    fn select(&self, mode: &str) -> Self {
        self.with_stage(wire::Locator { r#match: Some(mode.into()), nth: None, ..self.stage.clone() })
    }

    /// Selects every match, as a new locator does.
    pub fn any(&self) -> Self {
        self.select("any")
    }

    /// Selects the only match. Several are a failure.
    pub fn unique(&self) -> Self {
        self.select("unique")
    }

    pub fn first(&self) -> Self {
        self.select("first")
    }

    pub fn last(&self) -> Self {
        self.select("last")
    }

    /// Selects one match, counting from 0.
    pub fn nth(&self, index: usize) -> Self {
        let nth = Some(index.try_into().unwrap_or(i64::MAX));
        self.with_stage(wire::Locator { r#match: None, nth, ..self.stage.clone() })
    }

    #[track_caller]
    fn call<A: Serialize, R: DeserializeOwned>(&self, op: Op<A, R>, args: A) -> Result<R> {
        if self.mixes_sessions {
            return Err(TuiTestError::new(ErrorKind::Usage, "locators of different sessions cannot be combined"));
        }
        self.session.call(op, args)
    }

    fn query(&self) -> wire::Query {
        wire::Query { locator: Some(self.stage.clone()), ..Default::default() }
    }

    /// The matches now on the screen.
    #[track_caller]
    pub fn locations(&self) -> Result<Vec<wire::Match>> {
        Ok(self.call(wire::FIND_TEXT, self.query())?.matches)
    }

    /// The one match now on the screen. None or several is a failure.
    #[track_caller]
    pub fn location(&self) -> Result<wire::Match> {
        self.call(wire::FIND_ONE, self.query())
    }

    #[track_caller]
    pub fn count(&self) -> Result<usize> {
        Ok(self.locations()?.len())
    }

    /// A locator for each match now on the screen.
    #[track_caller]
    pub fn all(&self) -> Result<Vec<Self>> {
        let selected = self.with_stage(wire::Locator { parent: self.boxed_stage(), ..Default::default() });
        Ok((0..self.count()?).map(|index| selected.nth(index)).collect())
    }

    /// Waits until there is a match.
    #[track_caller]
    pub fn expect(&self) -> Result<()> {
        self.expect_with(Default::default())
    }

    /// Waits until there are exactly `count` matches.
    #[track_caller]
    pub fn expect_count(&self, count: u32) -> Result<()> {
        self.expect_with(wire::ExpectTextArgs { count: Some(count.into()), ..Default::default() })
    }

    /// [`Self::expect`], with `not`, `r#for`, `new`, `count` or `timeout`.
    #[track_caller]
    pub fn expect_with(&self, args: wire::ExpectTextArgs) -> Result<()> {
        self.call(wire::EXPECT_TEXT, wire::ExpectTextArgs { locator: self.query().locator, ..args }).map(drop)
    }

    /// Waits until there is a match, which must then stay for `duration_ms`.
    #[track_caller]
    pub fn expect_for(&self, duration_ms: u64) -> Result<()> {
        self.expect_with(wire::ExpectTextArgs { r#for: encode_timeout(Some(duration_ms)), ..Default::default() })
    }

    /// Focuses the one text box that matches, and replaces its text.
    #[track_caller]
    pub fn fill(&self, text: impl Into<String>) -> Result<()> {
        let args = wire::FillArgs { text: Some(text.into()), locator: self.query().locator, ..Default::default() };
        self.call(wire::FILL, args).map(drop)
    }

    /// Checks the single matching checkbox or radio button, unless it is already checked.
    #[track_caller]
    pub fn check(&self) -> Result<()> {
        self.call(wire::CHECK, wire::NodeArgs { locator: self.query().locator, ..Default::default() }).map(drop)
    }

    /// Unchecks the single matching checkbox, unless it is already unchecked.
    #[track_caller]
    pub fn uncheck(&self) -> Result<()> {
        self.call(wire::UNCHECK, wire::NodeArgs { locator: self.query().locator, ..Default::default() }).map(drop)
    }

    /// The same as [`Self::expect`].
    #[track_caller]
    pub fn wait(&self) -> Result<()> {
        self.expect()
    }

    #[track_caller]
    pub fn wait_with_timeout(&self, timeout_ms: Option<u64>) -> Result<()> {
        self.expect_with(wire::ExpectTextArgs { timeout: encode_timeout(timeout_ms), ..Default::default() })
    }

    /// Waits until there is no match.
    #[track_caller]
    pub fn wait_hidden(&self, timeout_ms: Option<u64>) -> Result<()> {
        self.expect_with(wire::ExpectTextArgs {
            not: Some(true),
            timeout: encode_timeout(timeout_ms),
            ..Default::default()
        })
    }

    /// Waits until there is exactly one match, and clicks its middle.
    #[track_caller]
    pub fn click(&self) -> Result<()> {
        self.click_with(Default::default())
    }

    /// [`Self::click`], with `button`, `clicks`, modifiers or `timeout`.
    #[track_caller]
    pub fn click_with(&self, args: wire::ClickTextArgs) -> Result<()> {
        self.call(wire::CLICK_TEXT, wire::ClickTextArgs { locator: self.query().locator, ..args }).map(drop)
    }

    /// Waits for matches, and marks them in screenshots until the next output.
    #[track_caller]
    pub fn highlight(&self) -> Result<()> {
        self.highlight_with_timeout(None)
    }

    #[track_caller]
    pub fn highlight_with_timeout(&self, timeout_ms: Option<u64>) -> Result<()> {
        let (locator, timeout) = (self.query().locator, encode_timeout(timeout_ms));
        self.call(wire::HIGHLIGHT_TEXT, wire::HighlightArgs { locator, timeout, ..Default::default() }).map(drop)
    }
}
