// Hops through constructors, accessors, inheritance, inner classes, records and enums.

const HOLDER = `static class Holder<V> { final V item; Holder(V item) { this.item = item; } V unwrap() { return item; } }`;
const VISITOR = `interface Visitor { void visit(TYPE item); }`;

/** @type {import('../../types').Hops} */
module.exports = {
  'constructor-keeps': { top: [HOLDER], code: 'TYPE OUT = new Holder<>(IN).unwrap(); NEXT' },
  'setter-getter': {
    top: [
      'static final class Slot { private TYPE item; void setItem(TYPE item) { this.item = item; } TYPE getItem() { return item; } }',
    ],
    code: 'Slot slot$ = new Slot(); slot$.setItem(IN); TYPE OUT = slot$.getItem(); NEXT',
  },
  builder: {
    top: [
      HOLDER,
      'static final class Builder { private TYPE item; Builder with(TYPE item) { this.item = item; return this; } Holder<TYPE> build() { return new Holder<>(item); } }',
    ],
    code: 'TYPE OUT = new Builder().with(IN).build().item; NEXT',
  },
  subclass: {
    top: [
      HOLDER,
      'static final class Job$ extends Holder<TYPE> { Job$(TYPE item) { super(item); } void perform() { TYPE OUT = super.unwrap(); NEXT } }',
    ],
    code: 'new Job$(IN).perform();',
  },
  'template-method': {
    top: [
      'abstract static class Task<V> { void begin(V item) { step(item); } abstract void step(V item); }',
      'static final class Task$ extends Task<TYPE> { @Override void step(TYPE OUT) { NEXT } }',
    ],
    code: 'new Task$().begin(IN);',
  },
  interface: {
    top: [VISITOR, 'static final class Visitor$ implements Visitor { public void visit(TYPE OUT) { NEXT } }'],
    code: 'Visitor visitor$ = new Visitor$(); visitor$.visit(IN);',
  },
  'default-method': {
    top: ['interface Source { TYPE source(); default TYPE fetch() { return source(); } }'],
    code: 'Source source$ = () -> IN; TYPE OUT = source$.fetch(); NEXT',
  },
  collaborator: {
    top: [
      'interface Worker$ { void work(TYPE item); }',
      'static final class Service$ { private final Worker$ worker; Service$(Worker$ worker) { this.worker = worker; } void serve(TYPE item) { worker.work(item); } }',
    ],
    code: 'new Service$(OUT -> { NEXT }).serve(IN);',
  },
  'static-member': {
    top: ['static final class Shared$ { static TYPE item; }'],
    code: 'Shared$.item = IN; TYPE OUT = Shared$.item; NEXT',
  },
  'inner-class': {
    top: ['static final class Outer { TYPE item; final class Inner { TYPE reach() { return item; } } }'],
    code: 'Outer outer$ = new Outer(); Outer.Inner inner$ = outer$.new Inner(); outer$.item = IN; TYPE OUT = inner$.reach(); NEXT',
  },
  'anonymous-class': { top: [VISITOR], code: 'new Visitor() { public void visit(TYPE OUT) { NEXT } }.visit(IN);' },
  'local-class': { code: 'class Local$ { TYPE captured() { return IN; } } TYPE OUT = new Local$().captured(); NEXT' },
  record: {
    top: ['record Row(String label, TYPE item) {}'],
    code: 'Object row$ = new Row("row", IN); if (row$ instanceof Row found$) { TYPE OUT = found$.item(); NEXT }',
  },
  'enum-method': {
    top: [
      'enum Mode$ { SKIP { void use(TYPE item) { return; } }, USE { void use(TYPE OUT) { NEXT } }; abstract void use(TYPE item); }',
    ],
    code: 'for (Mode$ mode$ : Mode$.values()) { mode$.use(IN); }',
  },
  'own-iterable': {
    top: [
      'static final class Bag<V> implements Iterable<V> { private final List<V> items = new ArrayList<>(); void put(V item) { items.add(item); } public Iterator<V> iterator() { return items.iterator(); } }',
    ],
    code: 'Bag<TYPE> bag$ = new Bag<>(); bag$.put(IN); for (TYPE OUT : bag$) { NEXT }',
  },
  'holder-beside-decoy': {
    first: true,
    top: [HOLDER],
    code: 'Holder<TYPE> kept$ = new Holder<>(IN); TYPE spare$ = new Holder<TYPE>(MAKE).unwrap(); SPOIL TYPE OUT = kept$.unwrap(); NEXT',
  },
};
