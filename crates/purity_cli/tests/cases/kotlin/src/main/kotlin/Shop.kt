package shop

data class Line(val sku: String, val quantity: Int)

sealed class Shape {
    class Disc(val r: Double) : Shape()
    object Dot : Shape()
}

enum class Size { SMALL, LARGE }

object Ids {
    private var next = 0

    // want take: impure mutable_state
    fun take() = next++
}

class Cart(private val lines: MutableList<Line>) {
    // want add: impure mutation
    fun add(line: Line) { lines += line }

    // want count: pure
    fun count() = lines.sumOf { it.quantity }
}

// want more: pure
fun more(line: Line, by: Int = 1) = line.copy(quantity = line.quantity + by)

// want describe: pure
fun describe(line: Line?) = "line ${more(line!!)}"

// want skus: pure
fun skus(lines: List<Line>) = lines.filter { it.quantity > 0 }.map { it.sku.uppercase() }.sorted().joinToString()

// want bySku: pure
fun bySku(lines: List<Line>) = lines.groupBy { it.sku }.mapValues { (_, all) -> all.sortedBy { it.quantity }.first() }

// want lazily: pure
fun lazily(lines: List<Line>) = lines.asSequence().map { it.quantity }.take(3).toList()

// want built: pure
fun built(n: Int) = buildList { repeat(n) { add(it) } } + listOf(1, 2) + setOf(3) + mapOf(1 to 2).keys

// want words: pure
fun words(text: String) = text.trim().split(" ").filter(String::isNotBlank).map { it.replace(Regex("a+"), "b").padStart(3).toIntOrNull() }

// want traced: impure io
fun traced(lines: List<Line>) = lines.map {
    println(it)
}

// want sortInPlace: impure mutation
fun sortInPlace(lines: MutableList<Line>) = lines.sortBy { it.sku }

// want twice: conditional 2
fun twice(n: Int, step: (Int) -> Int) = step(step(n))

// want counted: pure
fun counted(): Int { var calls = 0; twice(1) { calls++ }; return calls }

// want rolled: impure random
fun rolled() = twice(1) { (1..6).random() }

// want area: pure
fun area(shape: Shape, size: Size) = when (shape) {
    is Shape.Disc -> shape.r * when (size) { Size.SMALL -> 1; Size.LARGE -> 2 }
    Shape.Dot -> 0.0
}

// want checked: pure
fun checked(n: Int): Int { require(n > 0) { "n is $n" }; return (1..n step 2).sum().coerceAtMost(Size.entries.size) }

// want read: impure file
fun read(name: String) = java.io.File(name).readText()

// want stamped: impure time
fun stamped(text: String, at: Long = System.nanoTime()) = "$at $text"

// want stampedAtZero: pure
fun stampedAtZero() = stamped("", 0)

val everything = mutableListOf<String>()

// want noted: impure mutable_state
fun noted(text: String, into: MutableList<String> = everything) = into.add(text)

interface Dice {
    fun roll(seed: Double = Math.random()): Int
    fun sides(): Int
}

class Loaded : Dice {
    // want roll: impure random
    override fun roll(seed: Double) = (seed * 6).toInt()
    override fun sides() = 6
}

class Till(private val ring: (Int) -> Unit = { println(it) }) {
    // want sell: impure io
    fun sell() = ring(1)
}

suspend fun half(n: Int) = n / 2

// want quarter: pure
suspend fun quarter(n: Int) = half(half(n)) + 0

// want halveAll: impure mutation
suspend fun halveAll(all: MutableList<Int>) { all.add(half(all.size)); half(1) }

// want parsed: pure
fun parsed(text: String) = runCatching { text.toInt() }.getOrElse { 0 }

interface Named {
    fun name(): String

    // want greeting: pure
    fun greeting() = "hello " + name()
}

class Guest : Named { override fun name() = "guest" }

class Badge(named: Named) : Named by named

class Receipt(private val title: String, var total: Int) {
    // want getHeading: pure
    val heading by lazy { title.uppercase() }

    // want getWords: pure
    val words by lazy { title.split(" ") }

    // want getFirstTotal: impure mutation
    val firstTotal by lazy { total }

    // want getPrinted: impure time
    val printed by lazy { System.nanoTime() }

    private val extras by lazy { mutableListOf<String>() }

    // want extra: impure mutation
    fun extra() = extras.add(title)
}
